"""Moore's Nim: take any numbers of stones from at least one pile and at most K.
Whoever cannot move loses."""
from itertools import combinations, product

K = 2


def moves(*piles):
    for count in range(1, min(K, len(piles)) + 1):
        for chosen in combinations(range(len(piles)), count):
            yield from product(*[range(pile) if i in chosen else [pile] for i, pile in enumerate(piles)])
