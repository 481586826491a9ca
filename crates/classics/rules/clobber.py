"""Clobber: move one of your stones onto a neighbouring stone of your opponent's, which is removed. Left has `X` and
Right has `O`. Whoever cannot move loses. Type a chequered board as `rows cols`, or a picture such as `XO.|OXO`."""


def start(rows, cols=None):
    if cols is None:
        assert isinstance(rows, str), "type a board as `rows cols`, or as a picture such as `XO.|OXO`"
        sides = rows.split("x")
        if len(sides) != 2 or not all(side.isdigit() for side in sides):
            return rows
        rows, cols = map(int, sides)
    assert isinstance(rows, int) and isinstance(cols, int), "put a `+` between the boards of a sum"
    assert rows >= 0 and cols >= 0, "the sides of a board cannot be negative"
    return "|".join(("XO" * cols)[row % 2:][:cols] for row in range(rows))


def clobber(board, own, other):
    down = len(board.split("|")[0]) + 1
    for i, stone in enumerate(board):
        for j in (i - down, i - 1, i + 1, i + down):
            if stone == own and 0 <= j < len(board) and board[j] == other:
                after = list(board)
                after[i], after[j] = ".", own
                yield "".join(after)


def left_moves(board: str):
    assert not board.strip("XO.|"), "a picture is made of `X`, `O` and `.`, with `|` between its rows"
    assert len({len(row) for row in board.split("|")}) == 1, "the rows must be equally long"
    yield from clobber(board, "X", "O")


def right_moves(board: str):
    yield from clobber(board, "O", "X")
