"""Runs the examples in the manual."""

import doctest
import re

import grundy
from support import REPOSITORY

PAGE = (REPOSITORY / "docs/python.md").read_text(encoding="utf-8")


def test_the_sessions_print_what_the_manual_shows():
    sessions = "\n".join(re.findall(r"```pycon\n(.*?)```", PAGE, re.DOTALL))
    test = doctest.DocTestParser().get_doctest(sessions, {}, "python.md", "docs/python.md", 0)
    results = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test)
    assert results.failed == 0 < results.attempted


def test_the_packages_own_example_does_too():
    results = doctest.testmod(grundy)
    assert results.failed == 0 < results.attempted
