"""Kayles: knock down one pin of a row, or two that touch. Whoever cannot move loses."""
from grundy import Sum


def moves(n):
    for hit in (1, 2):
        for left in range(n - hit + 1):
            yield Sum(left, n - hit - left)
