"""An octal game. DIGITS[k] says what may be left of a heap after taking k stones from it: add 1 for
nothing, 2 for one heap, 4 for two heaps and, in a hexadecimal game, 8 for three. Whoever cannot move loses."""
from grundy import Sum

DIGITS = [0, 1, 3, 7]


def moves(n):
    for take, digit in enumerate(DIGITS):
        rest = n - take
        if digit & 1 and rest == 0:
            yield 0
        if digit & 2 and rest > 0:
            yield rest
        if digit & 4:
            for smaller in range(1, rest // 2 + 1):
                yield Sum(smaller, rest - smaller)
        if digit & 8:
            for first in range(1, rest // 3 + 1):
                for second in range(first, (rest - first) // 2 + 1):
                    yield Sum(first, second, rest - first - second)
