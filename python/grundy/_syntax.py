"""Finds the syntax of a live function.

Source is trusted only if it compiles to the very code that would run, so an edited file or cell never stands in for it.
"""

import __future__

import ast
import copy
import functools
import inspect
import threading
import warnings
from collections.abc import Iterator
from types import CodeType

# Python has already given the warnings about this source. Silencing them changes the whole process.
_QUIET = threading.Lock()
_TAG = "grundy.lambda."


class Unsupported(Exception):
    """Says why a function cannot be compiled."""


def definition(code: CodeType) -> ast.FunctionDef:
    """A fresh copy of the definition of `code`. A lambda becomes a `def`."""
    try:
        text = "".join(inspect.findsource(code)[0])
    except (OSError, TypeError):
        raise Unsupported(f"Python did not keep the source of `{code.co_name}`") from None
    found = _find(text, code)
    if found is None:
        raise Unsupported(f"the source of `{code.co_name}` no longer matches the code that runs")
    node = copy.deepcopy(found)
    if isinstance(node, ast.AsyncFunctionDef):
        raise Unsupported(f"`{code.co_name}` is `async`")
    if isinstance(node, ast.FunctionDef):
        return node
    (function,) = ast.parse("def _(): pass").body
    assert isinstance(function, ast.FunctionDef)
    function.args, function.body = node.args, [ast.copy_location(ast.Return(node.body), node.body)]
    return ast.copy_location(function, node)


def leading_asserts(function: ast.FunctionDef) -> list[ast.Assert]:
    """The asserts that say which positions are legal."""
    asserts = []
    for statement in function.body[ast.get_docstring(function) is not None :]:
        if not isinstance(statement, ast.Assert):
            break
        asserts.append(statement)
    return asserts


def codes(code: CodeType) -> Iterator[CodeType]:
    """`code`, and all the code within it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes(constant)


_Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda


@functools.lru_cache(maxsize=256)
def _find(text: str, code: CodeType) -> _Definition | None:
    try:
        body = _parse(text).body
        around = [each for each in body if _first_line(each) <= code.co_firstlineno <= (each.end_lineno or 0)]
        # A notebook compiles each statement alone, and a module all together. That can change the code.
        for statements in [*([each] for each in around), body]:
            compiled = _compile(statements, code)
            for index, candidate in enumerate(compiled):
                if candidate == code and list(candidate.co_positions()) == list(code.co_positions()):
                    return _node(statements, code, index, len(compiled))
    except (SyntaxError, ValueError):
        pass
    return None


def _node(statements: list[ast.stmt], code: CodeType, index: int, count: int) -> _Definition | None:
    """The node that gave the code at `index`, of the `count` that `statements` compile to."""
    nodes = _candidates(statements, code)
    if len(nodes) <= 1:
        return next(iter(nodes), None)
    # Lambdas share a line. Each is given a parameter that numbers it, to see which one ends up at `index`.
    tagged = copy.deepcopy(statements)
    for number, node in enumerate(_candidates(tagged, code)):
        node.args.kwonlyargs.append(ast.copy_location(ast.arg(f"{_TAG}{number}"), node))
        node.args.kw_defaults.append(None)
    compiled = _compile(tagged, code)
    tags = [name for name in compiled[index].co_varnames if name.startswith(_TAG)] if len(compiled) == count else []
    return nodes[int(tags[0].removeprefix(_TAG))] if tags else None


def _candidates(statements: list[ast.stmt], code: CodeType) -> list[_Definition]:
    nodes = (node for statement in statements for node in ast.walk(statement) if isinstance(node, _Definition))
    return [
        each for each in nodes if getattr(each, "name", "<lambda>") == code.co_name and _first_line(each) == code.co_firstlineno
    ]


def _first_line(node: ast.stmt | ast.expr) -> int:
    return min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])


@functools.lru_cache(maxsize=8)
def _parse(text: str) -> ast.Module:
    with _QUIET, warnings.catch_warnings(action="ignore"):
        return ast.parse(text)


def _compile(statements: list[ast.stmt], like: CodeType) -> list[CodeType]:
    flags = like.co_flags & __future__.annotations.compiler_flag | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    with _QUIET, warnings.catch_warnings(action="ignore"):
        # Rules always run their asserts, so a function that lost them to `python -O` must not match.
        return list(codes(compile(ast.Module(statements, []), like.co_filename, "exec", flags, dont_inherit=True, optimize=0)))
