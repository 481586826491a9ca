def lowered(piles: list, change) -> list:
    "The piles after an xor with `change` has lowered the first that it can."
    bounds(-1, max(piles), max(piles) ^ change)
    after = list(piles)
    for i in range(len(piles)):
        if (piles[i] ^ change) < piles[i]:
            after[i] ^= change
            return after
    return [-1]


def carried(stairs: list, first, change) -> list:
    "The stairs after coins go down a step, to change one of those at first, first + 2, ... by an xor."
    bounds(-1, 2 * max(stairs), max(stairs) ^ change)
    after = list(stairs)
    for i in range(first, len(stairs)):
        is_counted = (i - first) % 2 == 0
        coins = stairs[i] - (stairs[i] ^ change) if is_counted else (stairs[i - 1] ^ change) - stairs[i - 1]
        if 0 < coins <= stairs[i]:
            after[i] -= coins
            if i > 0:
                after[i - 1] += coins
            return after
    return [-1]


def misere_nim_move(piles: list) -> list:
    "Plays as in normal Nim while two piles are above 1, and then leaves an odd number of single stones."
    large = sum([pile > 1 for pile in piles])
    if large != 1:
        return lowered(piles, xor(piles) ^ (large == 0))
    after = list(piles)
    after[piles.index(max(piles))] = xor(piles) ^ max(piles) ^ 1
    return after
