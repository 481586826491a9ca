#!/usr/bin/env python3
"""Time grundy beside its baselines, and print a Markdown table of the ratios.

Builds what it needs with cargo and g++. Exits with 1 if a target is missed, and with 2 if a
program fails or the two sides disagree on an answer.
"""

import argparse
import json
import os
import platform
import re
import statistics
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TARGET = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")
BUILD = TARGET / "bench"
BASELINES = ROOT / "bench/baselines"
CLASSICS = ROOT / "tests/corpus/classics"
MB = 1e6
SEARCH = ["--method", "search", "--threads", "1", "--time-limit", "0", "--json"]

Command = Sequence[str | Path]


class BenchmarkError(Exception):
    """A program failed, or gave the wrong answer."""


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_bytes: int
    output: str


@dataclass(frozen=True)
class Row:
    title: str
    ours: Run
    baseline: Run | None
    target: str
    met: bool

    def cells(self) -> list[str]:
        time = [duration(self.ours.seconds), "", ""]
        memory = [f"{self.ours.peak_bytes / MB:.0f} MB", ""]
        if self.baseline:
            time[1:] = duration(self.baseline.seconds), f"{self.ours.seconds / self.baseline.seconds:.2f}"
            memory[1] = f"{self.baseline.peak_bytes / MB:.0f} MB"
        return [self.title, *time, *memory, self.target, "met" if self.met else "**missed**"]


@dataclass(frozen=True)
class Bench:
    grundy: Path
    repeats: int

    def side_by_side(self, ours: Command, theirs: Command, stdin: Path | None = None) -> tuple[Run, Run]:
        """The median run of each. They take turns, so that a busy spell slows both."""
        pairs = [(measure([self.grundy, *ours]), measure(theirs, stdin)) for _ in range(self.repeats)]
        return median([pair[0] for pair in pairs]), median([pair[1] for pair in pairs])


def table(name: str, title: str, ranges: list[str], size: int, bench: Bench) -> Row:
    ours, theirs = bench.side_by_side(
        ["table", BASELINES / f"{name}.py", *ranges, "--summary", *SEARCH],
        [compiled(BASELINES / f"{name}.cpp"), str(size)],
    )
    agree(title, int(json.loads(ours.output)["checksum"]), figures(theirs)["checksum"])
    met = ours.seconds <= 1.5 * theirs.seconds and ours.peak_bytes <= 2 * theirs.peak_bytes + 30 * MB
    return Row(title, ours, theirs, "ratio ≤ 1.5; memory ≤ twice + 30 MB", met)


def graph(bench: Bench) -> Row:
    title = "Graph of 10^6 nodes and 10^7 edges (C++)"
    retrograde, edges = compiled(BASELINES / "retrograde.cpp"), BUILD / "graph.txt"
    if not edges.exists():
        unfinished = edges.with_suffix(".part")
        with unfinished.open("w") as file:
            subprocess.run([retrograde, "gen", str(10**6), str(10**7)], stdout=file, check=True)
        unfinished.rename(edges)
    ours, theirs = bench.side_by_side(["graph", edges, "--summary", "--json"], [retrograde], edges)
    for count in ("win", "loss", "draw"):
        agree(title, int(json.loads(ours.output)[count]), figures(theirs)[count])
    met = 4 * ours.seconds <= theirs.seconds and ours.peak_bytes <= theirs.peak_bytes
    return Row(title, ours, theirs, "ratio ≤ 0.25; no more memory", met)


def interpreted(name: str, title: str, position: list[str], bench: Bench) -> Row:
    rules, typed = CLASSICS / f"{name}.py", BUILD / "position.txt"
    typed.write_text(" ".join(position) + "\n")
    ours, theirs = bench.side_by_side(
        ["solve", rules, *position, *SEARCH], [sys.executable, ROOT / "tests/oracle/oracle.py", rules], typed
    )
    answer = json.loads(ours.output)
    agree(title, [answer["winner"], str(answer["grundy"])], theirs.output.split())
    return Row(title, ours, theirs, "ratio ≤ 0.2", 5 * ours.seconds <= theirs.seconds)


def start_up(bench: Bench) -> Row:
    title = "A small solve: subtract a square from 100"
    command: Command = [bench.grundy, "solve", BASELINES / "squares.py", "100", "--json"]
    ours = median([measure(command) for _ in range(7 * bench.repeats)])
    expected = figures(measure([compiled(BASELINES / "squares.cpp"), "100"]))["g(N)"]
    agree(title, int(json.loads(ours.output)["grundy"]), expected)
    return Row(title, ours, None, "under 30 ms", ours.seconds < 0.030)


CASES: dict[str, Callable[[Bench], Row]] = {
    "squares": partial(table, "squares", "Subtract a square, to 10^6 (C++)", ["0..1000000"], 10**6),
    "wythoff": partial(table, "wythoff", "Wythoff, 1000 × 1000 (C++)", ["0..999", "0..999"], 1000),
    "octal": partial(table, "octal_naive", "Octal 0.007, to 50,000 (C++)", ["0..50000"], 50000),
    "graph": graph,
    "cram": partial(interpreted, "cram", "Cram, 4 × 5 (CPython)", ["4", "5"]),
    "chomp": partial(interpreted, "chomp_rows", "Chomp, eight rows of 9 (CPython)", ["9"] * 8),
    "start-up": start_up,
}


def measure(command: Command, stdin: Path | None = None) -> Run:
    report = BUILD / "report.txt"
    with open(stdin or os.devnull) as source:
        launcher = compiled(ROOT / "bench/measure.cpp")
        done = subprocess.run([launcher, report, *command], stdin=source, capture_output=True, text=True, check=False)
    if done.returncode:
        raise BenchmarkError(f"{' '.join(map(str, command))} exited with {done.returncode}:\n{done.stderr}")
    seconds, peak_bytes = report.read_text().split()
    return Run(float(seconds), int(peak_bytes), done.stdout)


def median(runs: list[Run]) -> Run:
    seconds = statistics.median(run.seconds for run in runs)
    return Run(seconds, max(run.peak_bytes for run in runs), runs[0].output)


@cache
def compiled(source: Path) -> Path:
    program = BUILD / source.stem
    if not program.exists() or program.stat().st_mtime < source.stat().st_mtime:
        subprocess.run(["g++", "-O2", "-o", program, source], check=True)
    return program


def figures(run: Run) -> dict[str, int]:
    """The `name=number` words that a C++ baseline prints."""
    return {name: int(number) for name, number in re.findall(r"(\S+)=(\d+)", run.output)}


def agree(title: str, ours: object, theirs: object) -> None:
    if ours != theirs:
        raise BenchmarkError(f"{title}: grundy says {ours}, but the baseline says {theirs}")


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 0.1 else f"{1000 * seconds:.0f} ms"


def machine() -> str:
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    compiler = subprocess.run(["g++", "-dumpfullversion"], capture_output=True, text=True, check=False).stdout.strip()
    processor = model[1] if model else platform.machine()
    return f"{processor}, {os.cpu_count()} logical CPUs; g++ {compiler}; CPython {platform.python_version()}."


def print_row(cells: list[str]) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"any of {', '.join(CASES)} (default: all)")
    parser.add_argument("--repeats", type=int, default=3, metavar="N", help="runs of each program (default: 3)")
    parser.add_argument("--grundy", type=Path, metavar="PATH", help="time this binary, and do not run cargo")
    args = parser.parse_args()
    if unknown := [name for name in args.cases if name not in CASES]:
        parser.error(f"there is no case {unknown[0]!r}; choose from {', '.join(CASES)}")
    if args.repeats < 1:
        parser.error("--repeats must be at least 1")
    all_met = True
    try:
        BUILD.mkdir(parents=True, exist_ok=True)
        if not args.grundy:
            subprocess.run(["cargo", "build", "--release", "--bin", "grundy"], cwd=ROOT, check=True)
        bench = Bench((args.grundy or TARGET / "release/grundy").resolve(), args.repeats)
        print(machine(), end="\n\n")
        print_row(["case (baseline)", "grundy", "baseline", "ratio", "memory", "baseline's", "target", "result"])
        print_row(["---", *["---:"] * 5, "---", "---"])
        for name in args.cases or CASES:
            row = CASES[name](bench)
            print_row(row.cells())
            all_met &= row.met
    except (BenchmarkError, OSError, subprocess.CalledProcessError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
