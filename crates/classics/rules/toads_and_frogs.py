"""Toads and Frogs: on a strip such as `TT..FF`, Left's toads go right and Right's frogs go left. An animal steps
onto a free cell, or hops to one over a single animal of the other kind. Whoever cannot move loses."""


def rewrite(strip, before, after):
    for i in range(len(strip)):
        if strip[i:i + len(before)] == before:
            yield strip[:i] + after + strip[i + len(before):]


def left_moves(strip: str):
    assert not strip.strip("TF."), "a strip is made of `T`, `F` and `.`"
    yield from rewrite(strip, "T.", ".T")
    yield from rewrite(strip, "TF.", ".FT")


def right_moves(strip: str):
    yield from rewrite(strip, ".F", "F.")
    yield from rewrite(strip, ".TF", "FT.")
