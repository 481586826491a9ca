"""Fibonacci Nim: the opener takes any number of stones but not all (unless TAKE_ALL). After that, a
player takes at most FACTOR times what was just taken. Whoever cannot move loses."""
FACTOR = 2
TAKE_ALL = False


def start(n):
    return n, n if TAKE_ALL else n - 1


def moves(n, limit):
    for take in range(1, min(n, limit) + 1):
        yield n - take, FACTOR * take
