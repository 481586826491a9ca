"""Staircase Nim: carry any number of coins from one stair to the stair below. The first number is the
floor, where coins stay. Whoever cannot move loses."""


def moves(*stairs):
    for i in range(1, len(stairs)):
        for carried in range(1, stairs[i] + 1):
            yield stairs[:i - 1] + (stairs[i - 1] + carried, stairs[i] - carried) + stairs[i + 1:]
