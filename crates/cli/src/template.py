"""Take 1, 3 or 4 stones. Whoever cannot move loses."""

# An UPPER_CASE name is a parameter: try --set TAKES=[2,5].
TAKES = [1, 3, 4]


# Yield every position that is one move away. For two heaps, write
# moves(a, b) and yield pairs; for any number of them, write moves(*piles).
def moves(n):
    for take in TAKES:
        if take <= n:
            yield n - take


# More that a game can have:
#
#   MISERE = True                  whoever cannot move wins
#   def start(...)                 turns what you type into a position
#   def outcome(...)               returns WIN, LOSS or DRAW to end the game, or None
#   left_moves and right_moves     in place of moves, if the players' moves differ
#   yield Sum(p, q)                a move that leaves independent games side by side
#
# Import what you use: from grundy import Sum, WIN, LOSS, DRAW
