"""Judges many games, on any executor."""

from __future__ import annotations

import os
import queue
import time
from collections.abc import Generator, Iterable, Iterator, Mapping, Sized
from concurrent.futures import Executor, Future
from contextlib import closing
from typing import Any, TypeAlias, TypedDict, Unpack, cast

from grundy import _core
from grundy._answers import Certainty, read_judgement
from grundy._game import Game, GameLike, as_game
from grundy._options import Options, flags
from grundy._request import Request, brief, called_back, is_python_needed, prepare, warn_of_callback

# All that one game can raise. Ctrl-C is not among them.
_FAILURES = (Exception, SystemExit)


class Row(TypedDict):
    """One game's theorem. `error` is why it could not be judged, and `warning` what looks like a slip in its rules."""

    game: Any
    statement: str | None
    certainty: Certainty | None
    preperiod: int | None
    period: int | None
    saltus: int | None
    outcome_preperiod: int | None
    outcome_period: int | None
    seconds: float | None
    warning: str | None
    error: str | None


# A row, and whether the game should be tried again, called back.
_Attempt: TypeAlias = tuple[Row, bool]


def survey(
    games: Iterable[GameLike] | Mapping[Any, GameLike],
    *,
    executor: Executor | None = None,
    progress: bool = True,
    **options: Unpack[Options],
) -> list[Row]:
    """Judges each game, and gives one row for each, in order. `pandas.DataFrame(rows)` loads them.

    The keys of a mapping label the rows. `executor` is any `concurrent.futures` executor, such as a Dask client's
    `get_executor()`; without one, the games are judged in turn. A game that fails has the reason in its row's `error`.
    The options, limits included, apply to each game.
    """
    from tqdm import tqdm

    if isinstance(games, str | os.PathLike | Game) or callable(games):
        raise TypeError("`survey` takes many games, such as a list of them; `judge` takes one")
    if executor is not None:
        if not isinstance(executor, Executor):
            raise TypeError("`executor` is a `concurrent.futures.Executor`; for a Dask client, pass `client.get_executor()`")
        # The executor's workers already use the cores.
        options = {"threads": 1, **options}
    _core.check_flags(flags(options))

    # Each function is read as it comes, before a generator moves on and changes a variable that it shares.
    labels: list[object] = []

    def in_turn() -> Iterator[GameLike]:
        for label, game in games.items() if isinstance(games, Mapping) else ((_label(game), game) for game in games):
            labels.append(label)
            yield game

    rows: dict[int, Row] = {}
    judged = _judge_all(in_turn(), executor, options)
    with closing(judged), tqdm(total=len(games) if isinstance(games, Sized) else None, unit="game", disable=not progress) as bar:
        for index, row in judged:
            rows[index] = {**row, "game": labels[index]}
            bar.total = max(bar.total or 0, len(labels)) if executor else bar.total
            bar.update()
    return [rows[index] for index in range(len(labels))]


def _label(game: Any) -> str:
    try:
        return str(as_game(game))
    except TypeError:
        return repr(game)


def _judge_all(
    games: Iterable[GameLike], executor: Executor | None, options: Mapping[str, Any]
) -> Generator[tuple[int, Row], None, None]:
    """Each game's index and row, as they finish. Games are read here, so workers need none of the user's files."""
    pending: dict[Future[_Attempt], tuple[int, GameLike, Request]] = {}
    finished: queue.SimpleQueue[Future[_Attempt]] = queue.SimpleQueue()

    def submit(index: int, game: GameLike, request: Request) -> None:
        future = _at_once(request) if executor is None else executor.submit(_attempt, request)
        pending[future] = index, game, request
        future.add_done_callback(finished.put)

    def collect() -> Iterator[tuple[int, Row]]:
        future = finished.get()
        index, game, request = pending.pop(future)
        try:
            row, needs_python = future.result()
            if needs_python:
                warn_of_callback(request.name, str(row["error"]))
                submit(index, game, called_back(as_game(game), request.flags))
                return
        except _FAILURES as error:
            row = _row(error=brief(error))
        yield index, row

    try:
        for index, game in enumerate(games):
            try:
                submit(index, game, prepare(game, options))
            except _FAILURES as error:
                yield index, _row(error=brief(error))
            while not finished.empty():
                yield from collect()
        while pending:
            yield from collect()
    finally:
        for future in pending:
            future.cancel()


def _at_once(request: Request) -> Future[_Attempt]:
    future: Future[_Attempt] = Future()
    future.set_result(_attempt(request))
    return future


def _attempt(request: Request) -> _Attempt:
    """Runs on a worker."""
    started = time.perf_counter()
    try:
        report = _core.judge(request, [])
    except _FAILURES as error:
        return _row(error=brief(error), seconds=time.perf_counter() - started), is_python_needed(request, error)
    row = _row(seconds=time.perf_counter() - started, warning="; ".join(report["warnings"]) or None)
    if theorem := read_judgement({**report, "warnings": []}).theorem:
        row["statement"], row["certainty"] = theorem.statement, theorem.certainty
        if values := theorem.period:
            row["preperiod"], row["period"], row["saltus"] = values.preperiod, values.period, values.saltus
        if winners := theorem.outcome_period:
            row["outcome_preperiod"], row["outcome_period"] = winners.preperiod, winners.period
    return row, False


def _row(**known: object) -> Row:
    return cast(Row, dict.fromkeys(Row.__annotations__) | known)
