"""A plot of a million cells, and the time from an edit in the workbench to its table."""

import json
import os
import subprocess
from collections.abc import Iterator

from harness import BUILD, ROOT, Bench, Case, Row, Run


def plot(bench: Bench) -> Iterator[Row]:
    for title, table in [
        ("Wythoff, 1000 × 1000", ["wythoff", "0..999", "0..999"]),
        ("Kayles, to 10^6", ["kayles", "0..10^6"]),
    ]:
        for extension in "png", "svg":
            ours = bench.repeated([bench.grundy, "table", *table, "--plot", BUILD / f"plot.{extension}"])
            yield Row(f"{title}, computed and drawn as {extension.upper()}", [ours], None, "1 s", ours.seconds <= 1)


def edit(bench: Bench) -> Iterator[Row]:
    browser = ROOT / "tests/browser"
    subprocess.run([browser / "install"], check=True, stdout=subprocess.DEVNULL)
    environment = os.environ | {"GRUNDY": str(bench.grundy)}
    printed = subprocess.check_output(["node", browser / "latency.js"], env=environment, text=True)
    for times in map(json.loads, printed.splitlines()):
        table, theorem = (Run(times[shown], 0, "") for shown in ("table", "theorem"))
        yield Row(f"From an edit to its table, {times['game']}", [table], None, "200 ms", table.seconds <= 0.2)
        yield Row(f"From an edit to its theorem, {times['game']}", [theorem], None, "none", True)


CASES: dict[str, Case] = {"plot": plot, "edit": edit}
