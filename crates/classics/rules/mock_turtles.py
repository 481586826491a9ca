"""Mock Turtles: in a row of coins numbered from 0, turn over one, two or three, the last of them from
heads to tails. A position lists the heads. Whoever cannot move loses."""
from itertools import combinations


def moves(*heads):
    for last in heads:
        for count in range(3):
            for others in combinations(range(last), count):
                yield sorted(set(heads) ^ {*others, last})
