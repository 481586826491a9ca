"""The game of Euclid: take a multiple of the smaller number from the larger, not going below 0.
Whoever makes a 0 wins."""


def moves(a, b):
    if 0 < a <= b:
        for left in range(b % a, b, a):
            yield a, left
    elif 0 < b < a:
        for left in range(a % b, a, b):
            yield left, b
