def lowered(piles: list, first, step, change) -> list:
    "The piles after an xor with `change` has lowered one of those at first, first + step, ..."
    bounds(-1, max(piles), max(piles) ^ change)
    after = list(piles)
    for i in range(first, len(piles), step):
        if (piles[i] ^ change) < piles[i]:
            after[i] ^= change
            return after
    return [-1]


def carried(stairs: list, first, change) -> list:
    "The stairs after coins go down from one of those at first, first + 2, ..., to change its size by an xor."
    bounds(-1, 2 * max(stairs), max(stairs) ^ change)
    after = list(stairs)
    for i in range(first, len(stairs), 2):
        if (stairs[i] ^ change) < stairs[i]:
            after[i] ^= change
            if i > 0:
                after[i - 1] += stairs[i] - after[i]
            return after
    return [-1]


def misere_nim_move(piles: list) -> list:
    "Plays as in normal Nim while two piles are above 1, and then leaves an odd number of single stones."
    large = sum([pile > 1 for pile in piles])
    if large != 1:
        return lowered(piles, 0, 1, xor(piles) ^ (large == 0))
    after = list(piles)
    after[piles.index(max(piles))] = xor(piles) ^ max(piles) ^ 1
    return after
