"""Lasker's Nim: take any number of stones from a heap, or split it in two. Whoever cannot move loses."""
from grundy import Sum


def moves(n):
    yield from range(n)
    for smaller in range(1, n // 2 + 1):
        yield Sum(smaller, n - smaller)
