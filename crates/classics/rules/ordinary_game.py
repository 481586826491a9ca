"""An Ordinary Game (AtCoder ABC048 D): delete an inner letter of a word, unless that would make two equal
letters neighbours. Whoever cannot move loses."""


def moves(word: str):
    for i in range(1, len(word) - 1):
        if word[i - 1] != word[i + 1]:
            yield word[:i] + word[i + 1:]
