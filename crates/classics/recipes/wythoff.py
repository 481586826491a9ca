def golden(k):
    "floor(k * (1 + sqrt(5)) / 2), exactly."
    bounds(0, 2 * k, 5 * k * k)
    return (k + isqrt(5 * k * k)) // 2


def partner(heap):
    "The other heap of the pair (golden(k), golden(k) + k) that has this one."
    bounds(0, 2 * heap, 5 * (heap + 1) * (heap + 1))
    k = golden(heap + 1) - (heap + 1)
    return heap + k if golden(k) == heap else k


def misere_golden(difference):
    "The smaller heap of the losing pair that has this difference."
    return golden(difference) if difference > 1 else 2 - 2 * difference


def misere_partner(heap):
    return partner(heap) if heap > 2 else 2 if heap == 2 else 1 - heap


def wythoff_move(a, b, partner_of_a, partner_of_b, smaller) -> list:
    "`smaller` is the smaller heap of the losing pair that has the same difference."
    if partner_of_b < a:
        return [partner_of_b, b]
    if partner_of_a < b:
        return [a, partner_of_a]
    take = min(a, b) - smaller
    return [a - take, b - take] if take > 0 else [-1]
