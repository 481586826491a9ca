"""Cram: put a domino, either way round, on two free cells. Whoever cannot move loses.
Type a board as `rows cols`, or as a picture such as `..#|...`, where `.` is free and `#` is covered."""


def start(rows, cols=None):
    if cols is None:
        assert isinstance(rows, str), "type a board as `rows cols`, or as a picture such as `..#|...`"
        return rows
    assert rows >= 0 and cols >= 0, "the sides of a board cannot be negative"
    return "|".join(["." * cols] * rows)


def moves(board: str):
    assert not board.strip(".#|"), "a picture is made of `.` and `#`, with `|` between its rows"
    assert len({len(row) for row in board.split("|")}) == 1, "the rows must be equally long"
    down = len(board.split("|")[0]) + 1
    for i, cell in enumerate(board):
        if cell == ".":
            for j in (i + 1, i + down):
                if j < len(board) and board[j] == ".":
                    yield board[:i] + "#" + board[i + 1:j] + "#" + board[j + 1:]
