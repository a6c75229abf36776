"""Question files: TrecQA's annotated blocks, WikiQA's tables, and JSON Lines."""

import json
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeAlias

from featurealg.formats.cells import Cells, column_of
from featurealg.formats.columns import Column, Layout, read_table
from featurealg.formats.files import PathLike
from featurealg.formats.headings import is_remark, plain_name
from featurealg.formats.pair_columns import are_truth_values, is_label, read_label
from featurealg.formats.text_file import TextFile, open_text_file
from featurealg.qa.questions import Entity, Parse, Parsed, Question, check_text, with_parse
from featurealg.runtime.errors import FeatureAlgWarning, FormatError, InputError, LimitError

_Lines: TypeAlias = list[tuple[int, str]]
#: Each field's names, best first: beside a sentence, an answer is the span that makes it right.
_FIELDS = {
    "id": ("questionid", "qid", "id"),
    "question": ("question",),
    "text": ("sentence", "candidate", "text", "answer"),
    "label": ("label", "labels"),
}
_WIKIQA = ("id", "question", "documentid", "documenttitle", "sentenceid", "text", "label")
_HEADERLESS = {2: ("question", "text"), 3: ("question", "text", "label"), 6: _WIKIQA[:6], 7: _WIKIQA}
_HINT = "Without a header, a row is a question, a sentence and an optional label."
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_ANNOTATIONS = ("words", "tags", "dependency labels", "heads", "entities")


class _Pair(NamedTuple):
    id: str
    question: str
    candidate: str
    label: bool | None
    #: The line of a record that holds a whole question, which is then not joined with another of the same text.
    whole: int = 0


def read(path: PathLike) -> list[Question]:
    """Read a question file, plain or compressed. Questions and candidates keep the file's order.

    Parameters
    ----------
    path : str or path
        TrecQA's blocks, whose annotations are kept; a tab-separated table as WikiQA's, with or without its header;
        CSV with a header; or JSON Lines such as `{"question": "...", "candidates": ["...", "..."], "labels": [1, 0]}`.
        Labels are optional in all but the first.

    Examples
    --------
    >>> path = getfixture("tmp_path") / "questions.tsv"
    >>> _ = path.write_text("Who wrote Emma?\\tAusten did.\\t1\\nWho wrote Emma?\\tEmma is long.\\t0\\n")
    >>> read(path)[0].candidates
    ('Austen did.', 'Emma is long.')
    """
    with open_text_file(path) as file:
        if file.first_line.startswith("<"):
            questions = _read_trecqa(file.lines(), file.name)
        elif file.is_json:
            questions = _read_json_lines(file.lines(), file.name)
        else:
            questions = _read_table(file) if file.first_line else []
    if not questions:
        raise FormatError(f"{file.name}, line 1: the file ends without a question. Add one.")
    return questions


@contextmanager
def _at(path: PathLike, line: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        kind = LimitError if isinstance(error, LimitError) else FormatError
        raise kind(f"{path}, line {line}: {error}") from None


def _label(value: object) -> bool | None:
    text = "" if value is None else str(value).strip()
    if text and read_label(text) not in (0, 1):
        raise InputError(f"the label is {value!r}. Write 1 for an answer, 0 for none, or nothing if it is not known.")
    return read_label(text) == 1 if text else None


def _columns(names: Iterable[str]) -> dict[str, int]:
    """Return the position of each field among some names."""
    plain = list(map(plain_name, names))
    found = {field: [plain.index(name) for name in known if name in plain] for field, known in _FIELDS.items()}
    return {field: positions[0] for field, positions in found.items() if positions}


def _fields(record: dict[str, Any]) -> dict[str, Any]:
    values = list(record.values())
    return {plain_name(name): value for name, value in record.items()} | {
        field: values[at] for field, at in _columns(record).items()
    }


def _pair(record: dict[str, Any]) -> _Pair:
    question, candidate = check_text(record["question"], "the question"), check_text(record["text"], "the candidate")
    name = "" if record.get("id") is None else str(record["id"])
    return _Pair(name.strip(), question.strip(), candidate.strip(), _label(record.get("label")))


def _gather(pairs: Iterable[_Pair]) -> list[Question]:
    groups: dict[tuple[str, str, int], list[_Pair]] = {}
    for pair in pairs:
        groups.setdefault((pair.id, pair.question, pair.whole), []).append(pair)
    return [
        Question(text, [pair.candidate for pair in group], [pair.label for pair in group], name)
        for (name, text, _), group in groups.items()
    ]


def _is_labeled(cells: Cells) -> bool:
    return len(cells) in (3, 7) and is_label(cells[-1]) and "\t" not in "".join(cells)


def _by_position(rows: list[Cells]) -> tuple[str, ...] | None:
    width = max(at + 1 for cells in rows for at, cell in enumerate(cells) if cell)
    if width + 1 in _HEADERLESS and all(len(cells) > width for cells in rows):
        width += 1  # The labels may begin further down.
    roles = _HEADERLESS.get(width, ())
    # An id or a row number in the question's place is a single word.
    asks = roles and any(" " in cell or "?" in cell for cell in column_of(rows, roles.index("question")))
    return roles if asks else None


def _read_table(file: TextFile) -> list[Question]:
    columns = [
        Column(field, None, " | ".join(names), field in ("question", "text"), "") for field, names in _FIELDS.items()
    ]
    layout = Layout(_by_position, _is_labeled, complete=_FIELDS, prose=True, hint=_HINT)
    table = read_table(file, columns, layout=layout)
    for name, cells in () if "label" in table else table.unused.items():
        if are_truth_values(cells) and not is_remark(name) and not plain_name(name).endswith("id"):
            raise table.source.fault(f"the column {name!r} looks like labels. Head it label, or drop it.")
    pairs = []
    for line, *cells in zip(table.lines.tolist(), *map(table.__getitem__, table.columns), strict=True):
        with _at(table.name, line):
            pairs.append(_pair(dict(zip(table.columns, cells, strict=True))))
    return _gather(pairs)


def _read_json_lines(lines: _Lines, path: PathLike) -> list[Question]:
    pairs = []
    for number, line in lines:
        with _at(path, number):
            pairs += _json_pairs(line, number)
    return _gather(pairs)


def _json_pairs(line: str, number: int) -> list[_Pair]:
    try:
        record = _fields(json.loads(line))
    except (ValueError, AttributeError, RecursionError):
        raise InputError("this is cut off or not a JSON object. Write one whole object on each line.") from None
    if "question" not in record:
        raise InputError('there is no "question". Write {"question": "...", "candidates": ["...", "..."]}.')
    candidates, labels = record.get("candidates", [record["text"]] if "text" in record else None), record.get("labels")
    if not candidates or not isinstance(candidates, list):
        raise InputError('the question has no candidates. List its sentences under "candidates".')
    labels = [record.get("label")] * len(candidates) if labels is None else labels
    if not isinstance(labels, list) or len(labels) != len(candidates):
        raise InputError(f'"labels" must list one label for each of the {len(candidates)} candidates.')
    pairs = []
    for candidate, label in zip(candidates, labels, strict=True):
        own = _fields(candidate) if isinstance(candidate, dict) else {}
        pairs.append(_pair({**record, "text": own.get("text", candidate), "label": own.get("label", label)}))
    return [pair._replace(whole=number) for pair in pairs] if "candidates" in record else pairs


def _read_trecqa(lines: _Lines, path: PathLike) -> list[Question]:
    questions, bare = [], []
    for start, opening, body in _blocks(lines, path, "QApairs"):
        blocks = list(_blocks(body, path, "question|positive|negative"))
        if [at for at, (_, tag, _) in enumerate(blocks) if tag[1] == "question"] != [0]:
            raise FormatError(f"{path}, line {start}: <QApairs> needs one <question>, before its candidates.")
        text, *candidates = (_annotated(rows, path, number, tag[1]) for number, tag, rows in blocks)
        name = re.search(r"""id\s*=\s*['"](.*?)['"]""", opening[0])
        labels = [tag[1] == "positive" for _, tag, _ in blocks[1:]]
        questions.append(Question(text, candidates, labels, name[1] if name else ""))
        if not candidates:
            bare.append(str(start))
    if bare:
        message = f"{path}, line {', '.join(bare[:10])}: the question has no candidates, so there is nothing to rank."
        if len(bare) == len(questions):
            raise FormatError(f"{message} Add <positive> or <negative> blocks.")
        # The published files have such questions.
        warnings.warn(message, FeatureAlgWarning, stacklevel=3)
    return questions


def _blocks(lines: _Lines, path: PathLike, names: str) -> Iterator[tuple[int, re.Match[str], _Lines]]:
    """Yield each block's line number, opening tag and inner lines. Words are not escaped, so it is not XML."""
    opens = re.compile(rf"<({names})(?: [^\t>]*)?>").fullmatch
    rest = iter(lines)
    for start, line in rest:
        opening = opens(line.strip())
        if not opening:
            raise FormatError(f"{path}, line {start}: expected <{names}>, as in TrecQA's files; got {line[:60]!r}.")
        body, last = [], ""
        for number, inner in rest:
            last = inner.strip()
            if last == f"</{opening[1]}>" or opens(last):
                break
            body.append((number, inner))
        if last != f"</{opening[1]}>":
            raise FormatError(
                f"{path}, line {start}: this <{opening[1]}> block is cut off after line "
                f"{body[-1][0] if body else start}. Restore it up to </{opening[1]}>, or remove it."
            )
        yield start, opening, body


def _annotated(lines: _Lines, path: PathLike, start: int, kind: str) -> Parsed:
    if len(lines) < len(_ANNOTATIONS):
        raise FormatError(
            f"{path}, line {start}: this <{kind}> block is {'cut off' if lines else 'empty'}. "
            f"It needs five lines: {', '.join(_ANNOTATIONS)}."
        )
    # Any further lines hold the answer span, which is a label, and so is not read.
    rows = [tuple(line.strip().split("\t")) for _, line in lines[: len(_ANNOTATIONS)]]
    words, tags, relations, heads, entities = rows
    for (number, _), row, name in zip(lines, rows, _ANNOTATIONS, strict=False):
        if len(row) != len(words):
            raise FormatError(
                f"{path}, line {number}: {len(row)} {name} for {len(words)} words. Give one for each, between tabs."
            )
    if not all(head.isdecimal() and len(head) < 9 and int(head) <= len(words) for head in heads):
        raise FormatError(f"{path}, line {lines[3][0]}: each head must be a number from 0 to {len(words)}.")
    words = tuple(_BRACKETS.get(word, word) for word in words)
    positions = tuple(int(head) - 1 if int(head) else at for at, head in enumerate(heads))
    with _at(path, lines[0][0]):
        text = check_text(" ".join(words), f"the <{kind}>")
    return with_parse(text, Parse(words, tags, relations, positions, _entities(entities)))


def _entities(marks: Iterable[str]) -> tuple[Entity, ...]:
    found: list[Entity] = []
    for at, mark in enumerate(marks):
        kind, _, place = mark.rpartition("-")
        if place == "I" and found and found[-1][1:] == (at, kind):
            found[-1] = found[-1]._replace(stop=at + 1)
        elif kind:
            found.append(Entity(at, at + 1, kind))
    return tuple(found)
