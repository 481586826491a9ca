"""Chomp: eat a square of chocolate, with all that is below it and to its right. The top left square is
poisoned, so whoever is left with it loses.
Type a bar as `rows cols`, or as a picture such as `...|..#`, where `.` is chocolate and `#` is eaten."""


def start(rows, cols=None):
    if cols is None:
        assert isinstance(rows, str), "type a bar as `rows cols`, or as a picture such as `...|..#`"
        return rows
    assert rows >= 0 and cols >= 0, "the sides of a bar cannot be negative"
    return "|".join(["." * cols] * rows)


def is_staircase(bar):
    rows = bar.split("|")
    widths = [row.count(".") for row in rows]
    return widths == sorted(widths, reverse=True) and not any("#." in row for row in rows)


def moves(bar: str):
    assert not bar.strip(".#|"), "a picture is made of `.` and `#`, with `|` between its rows"
    assert is_staircase(bar), "all that is below an eaten square or to its right must be eaten too"
    rows = bar.split("|")
    for r, row in enumerate(rows):
        for c in range(0 if r else 1, row.count(".")):
            yield "|".join(rows[:r] + [lower[:c] + "#" * (len(lower) - c) for lower in rows[r:]])
