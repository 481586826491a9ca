"""Nim: take any number of stones from one pile. Whoever cannot move loses."""


def moves(*piles):
    for i, pile in enumerate(piles):
        for left in range(pile):
            yield piles[:i] + (left,) + piles[i + 1:]
