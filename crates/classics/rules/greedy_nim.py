"""Greedy Nim: take any number of stones from a largest pile. Whoever cannot move loses."""


def moves(*piles):
    if piles:
        *others, largest = sorted(piles)
        for left in range(largest):
            yield sorted([*others, left])
