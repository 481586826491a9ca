"""The halving game: take one stone, or halve the heap, rounding down. Whoever cannot move loses."""


def moves(n):
    if n > 0:
        yield n - 1
        yield n // 2
