"""Grundy's game: split a heap into two heaps of different sizes. Whoever cannot move loses."""
from grundy import Sum


def moves(n):
    for smaller in range(1, (n + 1) // 2):
        yield Sum(smaller, n - smaller)
