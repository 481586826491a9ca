"""Ruler: in a row of coins numbered from 1, turn over any run of neighbours, the last of them from heads
to tails. A position lists the heads. Whoever cannot move loses."""


def moves(*heads):
    for last in heads:
        for first in range(last, 0, -1):
            yield sorted(set(heads) ^ set(range(first, last + 1)))
