def spell(numbers: list, second, factor, lag) -> list:
    "The digits of the numbers side by side, highest first. Places are worth 1, second, factor * last + lag * the one before, ..."
    bounds(0, 1 << 32, (factor + lag) * max(numbers))
    places = [1]
    place = second
    while place <= max(numbers):
        following = factor * place + lag * places[-1]
        places.append(place)
        place = following
    rest = list(numbers)
    letters = []
    for worth in places[::-1]:
        letter = 0
        for i in range(len(rest)):
            letter = letter * (factor + lag) + rest[i] // worth
            rest[i] %= worth
        letters.append(letter)
    return letters


def run_automaton(successors: list, outputs: list, letters: list):
    "The output of the state that the letters lead to. Each state has a row of successors, one for each letter."
    bounds(0, max(outputs), 0)
    state = 0
    for letter in letters:
        state = successors[state * (len(successors) // len(outputs)) + letter]
    return outputs[state]


def accepted_digits(successors: list, outputs: list, letters: list, radix) -> list:
    "The least digits that the automaton accepts beside the letters. There may be one more for each state."
    bounds(0, radix, 0)
    states = len(outputs)
    width = len(successors) // states
    word = [0 for state in outputs]
    word.extend(letters)
    "can_accept[k * states + s] says whether state s can accept with k letters left."
    can_accept = list(outputs)
    for k in range(len(word)):
        for state in range(states):
            can = 0
            for digit in range(radix):
                can |= can_accept[k * states + successors[state * width + word[len(word) - 1 - k] * radix + digit]]
            can_accept.append(can)
    digits = []
    at = 0
    for k in range(len(word)):
        row = at * width + word[k] * radix
        least = 0
        while least < radix and can_accept[(len(word) - 1 - k) * states + successors[row + least]] == 0:
            least += 1
        assert least < radix, "the law does not cover this position"
        at = successors[row + least]
        digits.append(least)
    return digits


def spelled(digits: list, second, factor, lag):
    "The number that has these digits. Where places lag, the greatest digit must be followed by 0."
    value = 0
    shorter = 0
    is_full = False
    for digit in digits:
        assert digit == 0 or not is_full, "the law does not cover this position"
        value, shorter = factor * value + lag * shorter + digit, value
        is_full = lag == 1 and digit == factor
    assert second > factor or not is_full, "the law does not cover this position"
    return value + (second - factor) * shorter
