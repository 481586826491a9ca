"""Partizan values beside the `cgt` crate, and sums of a thousand parts."""

import json
import random
import subprocess
from collections.abc import Iterator

from harness import BASELINES, BUILD, Bench, Case, Row, agree, measure, speed_up

PARTS = 1000


def domineering(bench: Bench) -> Iterator[Row]:
    manifest, folder = BASELINES / "cgt/Cargo.toml", BUILD / "cgt"
    subprocess.run(["cargo", "build", "--quiet", "--release", "--manifest-path", manifest, "--target-dir", folder], check=True)
    for rows, columns in (5, 5), (2, 16):
        title, picture = f"Domineering, {rows} × {columns} (cgt)", "|".join(["." * columns] * rows)
        theirs = bench.repeated([folder / "release/cgt-domineering", picture])
        ours = bench.repeated([bench.grundy, "solve", "domineering", picture, "--json"])
        equation = f"({json.loads(ours.output)['value']}) = ({theirs.output.strip()})"
        agree(title, json.loads(measure([bench.grundy, "value", equation, "--json"]).output)["holds"], True)
        yield Row(title, [ours], theirs, "20×; less memory", speed_up(ours, theirs) >= 20 and ours.peak_bytes < theirs.peak_bytes)


def boards(bench: Bench) -> Iterator[Row]:
    # Each of these is worth a number or a switch.
    shapes = ["1 2", "2 1", "1 5", "4 1", "2 2", "2 3", "3 2", "3 3", "3 4", "4 3", "2 5", "5 2", ".#|.#|..", "...|.##"]
    title, words = f"A sum of {PARTS:,} Domineering boards", " + ".join(random.Random(1).choices(shapes, k=PARTS)).split()
    ours = bench.repeated([bench.grundy, "solve", "domineering", *words, "--json"])
    agree(title, json.loads(ours.output)["value"] is not None, True)
    yield Row(title, [ours], None, "under 1 s", ours.seconds < 1)


def tokens(bench: Bench) -> Iterator[Row]:
    title, nodes, rng = f"{PARTS:,} tokens on a cyclic graph of 10^5 nodes", 10**5, random.Random(1)
    edges = [(node, rng.randrange(node)) for node in range(1, nodes) for _ in range(4)]
    edges += [(to, node) for node, to in rng.sample(edges, nodes // 20)]
    file = BUILD / "cyclic.txt"
    file.write_text("".join(f"{node} {to}\n" for node, to in edges))
    ours = bench.repeated([bench.grundy, "graph", file, *(str(rng.randrange(nodes)) for _ in range(PARTS)), "--json"])
    agree(title, json.loads(ours.output)["certainty"], "computed")
    yield Row(title, [ours], None, "under 1 s", ours.seconds < 1)


CASES: dict[str, Case] = {"domineering": domineering, "boards": boards, "tokens": tokens}
