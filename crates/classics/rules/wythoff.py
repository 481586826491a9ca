"""Wythoff's game: take any number of stones from one heap, or the same number from both.
Whoever cannot move loses."""


def moves(a, b):
    for take in range(1, a + 1):
        yield a - take, b
    for take in range(1, b + 1):
        yield a, b - take
    for take in range(1, min(a, b) + 1):
        yield a - take, b - take
