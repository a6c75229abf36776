"""Set algebra as a query: the rows that have some features and lack others."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from featurealg.algebra.space import Space, check_space, positions
from featurealg.runtime.blocks import Array
from featurealg.runtime.errors import InputError

_TOKEN = re.compile(
    r"""(?P<sign>[&|!()])
    | (?P<quote>["']) (?P<quoted>(?:\\.|(?!(?P=quote))[^\\])*+) (?P=quote)
    | (?P<bare>[^\s&|!()"'][^\s&|!()"]*)
    | \S""",
    re.VERBOSE | re.DOTALL,
)
_PRECEDENCE = {"(": 0, "|": 1, "&": 2, "!": 3}


class _Token(NamedTuple):
    """An operator or a bracket, or else a label."""

    sign: str
    label: str
    start: int


def find(space: Space, query: str) -> list[str]:
    """Return the labels of the rows that fit a query, in the order of the space.

    Parameters
    ----------
    space : Space
    query : str
        Features joined by `!` (not), `&` (and) and `|` (or), which bind in that order, and round brackets. A label
        with a space or one of those signs goes in quotes, within which a backslash escapes a quote or itself.
        A feature that the space lacks is an error.

    Examples
    --------
    >>> space = Space.from_dict({"tea": ["leaf", "hot water"], "chai": ["leaf", "milk"], "latte": ["bean", "milk"]})
    >>> find(space, "milk & !bean | 'hot water'")
    ['tea', 'chai']
    """
    return list(check_space(space).words.take(_fitting_rows(space, query).tolist()))


def _fitting_rows(space: Space, query: str) -> Array:
    """Return the numbers of the rows that fit a query."""
    program = parse(query)
    labels = list(dict.fromkeys(token.label for token in program if not token.sign))
    posting_lists = dict(zip(labels, _posting_lists(space, positions(space.features, labels, "feature")), strict=True))
    stack: list[Array] = []
    for token in program:
        if token.sign == "!":
            np.logical_not(stack[-1], out=stack[-1])
        elif token.sign:
            (np.logical_and if token.sign == "&" else np.logical_or)(stack[-2], stack[-1], out=stack[-2])
            stack.pop()
        else:
            stack.append(np.zeros(len(space), bool))
            stack[-1][posting_lists[token.label]] = True
    return np.flatnonzero(stack[0])


def _posting_lists(space: Space, columns: Array) -> list[Array]:
    """Return the rows that have each column. One pass finds them all, which is quicker than indexing every column."""
    matrix = space.matrix
    cells = np.flatnonzero(np.isin(matrix.indices, columns))
    cells = cells[np.argsort(matrix.indices[cells], kind="stable")]
    found, rows = matrix.indices[cells], np.searchsorted(matrix.indptr, cells, "right") - 1
    starts, stops = np.searchsorted(found, columns), np.searchsorted(found, columns, "right")
    return [rows[start:stop] for start, stop in zip(starts, stops, strict=True)]


def _tokens(query: str) -> Iterator[_Token]:
    for match in _TOKEN.finditer(query):
        if match["quote"]:
            yield _Token("", re.sub(r"""\\([\\"'])""", r"\1", match["quoted"]), match.start())
        elif match["sign"] or match["bare"]:
            yield _Token(match["sign"] or "", match["bare"] or "", match.start())
        else:
            raise _fault(query, match.start(), "this quote is not closed")


def parse(query: str) -> list[_Token]:
    """Put each operator after its operands, by Dijkstra's shunting yard. With no recursion, any depth will do."""
    if not isinstance(query, str):
        raise InputError(f'a query is text, as in "milk & !sugar"; got a {type(query).__name__}.')
    program: list[_Token] = []
    waiting: list[_Token] = []
    wants_operand = True
    for token in _tokens(query):
        if wants_operand and token.sign in ("&", "|", ")"):
            raise _fault(query, token.start, f"expected a feature before {token.sign}")
        if not wants_operand and token.sign in ("", "!", "("):
            advice = "Write & for and, | for or and ! for not, and quote a label that has spaces or brackets"
            raise _fault(query, token.start, f"expected & or | before {token.sign or token.label!r}. {advice}")
        if wants_operand:
            (waiting if token.sign else program).append(token)
        else:
            while waiting and _PRECEDENCE[waiting[-1].sign] >= _PRECEDENCE.get(token.sign, 1):
                program.append(waiting.pop())
            if token.sign != ")":
                waiting.append(token)
            elif waiting:
                waiting.pop()
            else:
                raise _fault(query, token.start, "this bracket was not opened")
        wants_operand = token.sign not in ("", ")")
    if wants_operand:
        raise _fault(query, len(query), "it ends where a feature is expected")
    for token in waiting:
        if token.sign == "(":
            raise _fault(query, token.start, "this bracket is not closed")
    return program + waiting[::-1]


def _fault(query: str, at: int, fault: str) -> InputError:
    return InputError(f"the query, at character {at + 1} (in {query[max(0, at - 30) : at + 30]!r}): {fault}.")
