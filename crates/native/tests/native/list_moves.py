"""Reads a list of (rules, positions), and prints a line for each position: its moves under CPython, or `error`."""

import ast
import sys

from grundy import Sum


def parts(option):
    if isinstance(option, Sum):
        return [part for inner in option.parts for part in parts(inner)]
    return [[int(word) for word in option] if isinstance(option, (tuple, list)) else [int(option)]]


def listing(moves, position):
    try:
        options = [sorted(map(str, parts(option))) for option in moves(*position) or ()]
    except (ArithmeticError, AssertionError, LookupError, NameError, StopIteration, TypeError, ValueError):
        return "error"
    return ";".join(sorted("(" + "+".join(option) + ")" for option in options))


for text, positions in ast.literal_eval(sys.stdin.read()):
    names = {}
    exec(text, names)  # noqa: S102
    for position in positions:
        print(listing(names["moves"], position))
