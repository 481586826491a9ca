def bash_take(n, most, target):
    "The take that leaves the remainder `target`, or 0 if there is none."
    bounds(0, n, most + 1)
    return (n - target) % (most + 1) if target <= min(n, most) else 0


def bash_move(n, most, target) -> list:
    bounds(-1, n, most + 1)
    take = bash_take(n, most, target)
    return [n - take] if take > 0 else [-1]


def bash_move_with_limit(n, most, target) -> list:
    bounds(-1, max(n, most), most + 1)
    take = bash_take(n, most, target)
    return [n - take, most] if take > 0 else [-1]
