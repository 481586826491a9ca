"""The keywords that every question takes."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Literal, TypedDict

from grundy._core import InputError
from grundy._literal import words


class Options(TypedDict, total=False):
    """The command's flags, with `_` for `-`. `parameters` is `--set`, and `None` lifts a limit."""

    misere: bool
    parameters: Mapping[str, object] | None
    first: Literal["left", "right"] | None
    no_start: bool
    method: Literal["auto", "search"]
    certain: bool
    no_classics: bool
    time_limit: float | None
    memory_limit: int | str | None
    threads: int | None


_SWITCHES = ("misere", "no_start", "certain", "no_classics")
_LIMITS = ("time_limit", "memory_limit")


def flags(options: Mapping[str, object]) -> list[str]:
    """`options` as the command's flags, which are checked where the command checks them."""
    result = []
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if name not in Options.__optional_keys__:
            raise TypeError(f"there is no option `{name}`{_advice(name)}")
        if name == "parameters":
            result += _settings(value)
        elif name in _SWITCHES:
            result += [flag] if value else []
        elif name in _LIMITS:
            result.append(f"{flag}={0 if value is None else value}")
        elif value is not None:
            result.append(f"{flag}={value}")
    return result


def _settings(parameters: object) -> list[str]:
    if parameters is None:
        return []
    if not isinstance(parameters, Mapping):
        raise TypeError('`parameters` is a dict, such as {"TAKES": [2, 5]}')
    for name in parameters:
        if not (isinstance(name, str) and name.isidentifier()):
            raise InputError(f"{name!r} is not the name of a parameter")
    return [f"--set={name}={word}" for name, word in zip(parameters, words(parameters.values(), "a parameter"), strict=True)]


def _advice(name: str) -> str:
    if name.isupper() or name == "set":
        return f'; write parameters={{"{name if name.isupper() else "NAME"}": ...}}'
    if name in ("start", "outcome", "left_moves", "right_moves"):
        return f"; write grundy.Game(..., {name}=...) for the game"
    return "".join(f"; did you mean `{near}`?" for near in get_close_matches(name, Options.__optional_keys__, n=1))
