"""A subtraction game: take from one heap a number of stones that is listed in A.
Whoever cannot move loses."""
A = [1, 3, 4]


def moves(n):
    for take in A:
        if take <= n:
            yield n - take
