"""What Jupyter shows."""

from xml.etree import ElementTree

import grundy
from IPython.core.formatters import DisplayFormatter

HOSTILE = "<script>alert(1)</script>&"


def shown(result):
    return DisplayFormatter().format(result)[0]


def text_of(markup):
    return " ".join(ElementTree.fromstring(markup).itertext())


def test_an_answer_shows_its_verdict_moves_and_reasons():
    answer = grundy.solve("nim", 3, 5, 7, all_moves=True)
    text = text_of(shown(answer)["text/html"])
    assert all(part in text for part in ["The first player wins.", "proved", "to 2 5 7", "to 3 5 6", "Grundy", "Bouton"])


def test_every_kind_of_result_shows_its_steps():
    for result in [
        grundy.judge("kayles"),
        grundy.check("bash", losing="n == 1"),
        grundy.count("bash", range(9)),
        grundy.solve("nim", 1, 1, misere=True),
    ]:
        text = text_of(shown(result)["text/html"])
        assert result.steps and all(step.text in text for step in result.steps)


def test_a_users_text_stays_text(tmp_path):
    (path := tmp_path / "<script>.py").write_text("def moves(word, n):\n    if n:\n        yield word, n - 1")
    assert HOSTILE in text_of(shown(grundy.solve(path, HOSTILE, 1))["text/html"])
    for markup in shown(grundy.table(path, HOSTILE, range(3))).values():
        assert "<script" not in markup


def test_a_small_table_is_a_grid_and_a_large_one_a_picture():
    small = ElementTree.fromstring(shown(grundy.table("wythoff", range(3), range(3)))["text/html"])
    assert [(cell.text, "style" in cell.attrib) for cell in small.iter("td")] == [(each, each == "0") for each in "012120201"]
    large = shown(grundy.table("wythoff", range(100), range(100)))
    assert "text/html" not in large
    assert "wythoff" in text_of(large["image/svg+xml"])


def test_a_hot_value_shows_its_thermograph():
    value = grundy.value("{3|-1}")
    assert "temperature 2" in text_of(value.svg())
    assert "<img" in shown(value)["text/html"]
    assert "<img" not in shown(grundy.value("1/2"))["text/html"]
