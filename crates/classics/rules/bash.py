"""The Bash game: take from 1 to M stones from one heap. Whoever cannot move loses."""
M = 4


def moves(n):
    for take in range(1, min(n, M) + 1):
        yield n - take
