def least_term(n, factor):
    "The last term of n > 0, written greedily as a sum of the heaps that an opener loses."
    bounds(0, n, 2 * n + factor)
    if n - 1 <= factor:
        return n
    terms = [1]
    step = 0
    while terms[-1] < n:
        while terms[step] * factor < terms[-1]:
            step += 1
        terms.append(terms[-1] + terms[step])
    for term in terms[::-1]:
        if term < n:
            n -= term
        elif term == n:
            break
    return n


def fibonacci_wins(n, limit, factor) -> bool:
    return n > 0 and least_term(n, factor) <= limit


def fibonacci_move(n, spare, factor) -> list:
    "The smallest winning take, where the player who takes all but `spare` stones wins."
    if n <= spare:
        return [-1]
    take = least_term(n - spare, factor)
    return [n - take, factor * take]
