"""Take from one heap a power of a prime: 1, 2, 3, 4, 5, 7, 8, 9, 11, ... Whoever cannot move loses."""
from grundy import prime_factors


def moves(n):
    for take in range(1, n + 1):
        if len(set(prime_factors(take))) <= 1:
            yield n - take
