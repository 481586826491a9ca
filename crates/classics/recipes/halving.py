def halving_loses(n) -> bool:
    return n == 0 or (n & -n).bit_length() % 2 == 0


def misere_halving_loses(n) -> bool:
    return n > 0 and halving_loses(n) != ((n & (n - 1)) == 0)


def halving_value(n):
    "A winning heap has the value of the first winning heap from n // 2 down, with 1 and 2 swapped if it is odd."
    bounds(0, 2, n)
    if halving_loses(n):
        return 0
    swaps = 0
    while n > 1:
        swaps ^= n % 2
        n //= 2
        if halving_loses(n):
            n -= 1
    return 1 + swaps
