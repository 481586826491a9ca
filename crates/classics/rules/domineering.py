"""Domineering: Left puts a domino upright on two free cells, and Right puts one flat. Whoever cannot move loses.
Type a board as `rows cols` or `3x4`, or as a picture such as `..#|...`, where `.` is free and `#` is covered."""


def start(rows, cols=None):
    if cols is None:
        assert isinstance(rows, str), "type a board as `rows cols`, or as a picture such as `..#|...`"
        sides = rows.split("x")
        if len(sides) != 2 or not all(side.isdigit() for side in sides):
            return rows
        rows, cols = map(int, sides)
    assert isinstance(rows, int) and isinstance(cols, int), "put a `+` between the boards of a sum"
    assert rows >= 0 and cols >= 0, "the sides of a board cannot be negative"
    return "|".join(["." * cols] * rows)


def cover(board, upright):
    step = len(board.split("|")[0]) + 1 if upright else 1
    for i in range(len(board) - step):
        if board[i] == board[i + step] == ".":
            yield board[:i] + "#" + board[i + 1:i + step] + "#" + board[i + step + 1:]


def left_moves(board: str):
    assert not board.strip(".#|"), "a picture is made of `.` and `#`, with `|` between its rows"
    assert len({len(row) for row in board.split("|")}) == 1, "the rows must be equally long"
    yield from cover(board, True)


def right_moves(board: str):
    yield from cover(board, False)
