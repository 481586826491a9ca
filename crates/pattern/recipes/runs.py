def later(run: list, other: list, n) -> list:
    "Of two runs, each a start and a value, the last that starts by n."
    return list(other) if run[0] < other[0] <= n else list(run)


def last_start(n, first: list, factor, lag, constant, divisor) -> list:
    "The last start up to n, and its index, or -1. A start is (factor * last + the one lag back + constant) / divisor."
    bounds(-1, n, (factor + 1) * n + abs(constant))
    starts = list(first)
    while starts[-1] <= n:
        earlier = starts[len(starts) - lag] if lag > 0 else 0
        start = (factor * starts[-1] + earlier + constant) // divisor
        starts.append(start)
    index = len([x for x in starts if x <= n]) - 1
    return [starts[index] if index >= 0 else -1, index]


def last_quadratic_start(n, first, gap, bend) -> list:
    "The last start up to n, and its index, or -1. Each gap between starts is `bend` longer than the last."
    bounds(-1, n, first + (gap + bend) * (2 * n + 8))
    low = 0
    high = isqrt(2 * n) + 2
    while low + 1 < high:
        i = (low + high) // 2
        if first + gap * i + i * (i - 1) // 2 * bend <= n:
            low = i
        else:
            high = i
    return [first + gap * low + (low * low - low) // 2 * bend if first <= n else -1, low]
