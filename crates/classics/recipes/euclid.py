def euclid_value(a, b, at_the_end):
    "The mex of the options' values, where a pair with a 0 has the value `at_the_end`."
    bounds(0, max(max(a, b), 1), 0)
    small = min(a, b)
    large = max(a, b)
    quotients = []
    while small > 0:
        quotients.append(large // small)
        small, large = large % small, small
    value = at_the_end
    for quotient in quotients[::-1]:
        value = quotient - 1 if quotient <= value else quotient
    return value
