"""Two-move chess: a turn is two moves by the same side, and capturing the king wins. There is no check,
castling or en passant. The board is 64 letters, seen by the mover, who owns the capitals and advances
towards the first row. Type `initial` for the usual opening."""
from grundy import LOSS

INITIAL = "rnbqkbnr" + "p" * 8 + "." * 32 + "P" * 8 + "RNBQKBNR"
STRAIGHT = [(0, 1), (1, 0), (0, -1), (-1, 0)]
DIAGONAL = [(1, 1), (1, -1), (-1, 1), (-1, -1)]
JUMPS = [(a, b) for a in range(-2, 3) for b in range(-2, 3) if abs(a * b) == 2]
# Each piece's directions, and how far it may go.
PIECES = {
    "K": (STRAIGHT + DIAGONAL, 1),
    "Q": (STRAIGHT + DIAGONAL, 7),
    "R": (STRAIGHT, 7),
    "B": (DIAGONAL, 7),
    "N": (JUMPS, 1),
}


def start(board: str):
    board = INITIAL if board == "initial" else board
    assert len(board) == 64 and not board.strip(".KQRBNPkqrbnp"), "type `initial`, or 64 of `.KQRBNPkqrbnp`"
    assert "P" not in board[:8] and "p" not in board[56:], "a pawn on its last row must be promoted"
    return board


def targets(board, square):
    row, col = divmod(square, 8)
    if board[square] == "P":
        if board[square - 8] == ".":
            yield square - 8
            if row == 6 and board[square - 16] == ".":
                yield square - 16
        for side in (-1, 1):
            if 0 <= col + side < 8 and board[square - 8 + side].islower():
                yield square - 8 + side
        return
    directions, reach = PIECES[board[square]]
    for dr, dc in directions:
        for distance in range(1, reach + 1):
            r, c = row + dr * distance, col + dc * distance
            if not (0 <= r < 8 and 0 <= c < 8) or board[8 * r + c].isupper():
                break
            yield 8 * r + c
            if board[8 * r + c] != ".":
                break


def single_moves(board):
    for square, piece in enumerate(board):
        if not piece.isupper():
            continue
        for target in targets(board, square):
            for arrives in "QRBN" if piece == "P" and target < 8 else piece:
                cells = list(board)
                cells[square], cells[target] = ".", arrives
                yield "".join(cells)


def other_side(board):
    return "".join(board[i:i + 8] for i in range(56, -1, -8)).swapcase()


def outcome(board):
    return None if "K" in board else LOSS


def moves(board):
    for halfway in single_moves(board):
        if "k" not in halfway:
            yield other_side(halfway)
        else:
            yield from map(other_side, single_moves(halfway))
