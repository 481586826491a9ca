"""The factor game: subtract from the number one of its divisors above 1, which may be the number itself.
Whoever writes 0 loses."""
from grundy import WIN, divisors


def outcome(n):
    if n == 0:
        return WIN  # The other player wrote it.


def moves(n):
    for divisor in divisors(n)[1:]:
        yield n - divisor
