"""From blocks to the sentences that a reader would see in them."""

import bisect
import itertools
import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from featurealg.documents.blocks import Block
from featurealg.english import words
from featurealg.english.morphology import base_forms
from featurealg.english.splitting import OPENERS, sentence_spans

_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_WORD = re.compile(r"[^\W_]+(?:'t)?")
_STOP_AT_END = re.compile(r"""[.!?]["'”’)\]]*$""")
#: No statement ends with one of these.
_DANGLING = words.ARTICLES | words.word_set("of and or nor but that than if unless whether whose")
#: Few do with one of these.
_OPEN_ENDED = words.FUNCTION_WORDS - words.PRONOUNS - words.INDEFINITE_PRONOUNS
_SUBORDINATORS = words.CONDITIONALS | words.word_set("when while after before once until in on for during upon")
#: With one of these, a list's introduction does not vouch for its items.
_DOUBTING = (
    words.NEGATIONS
    | words.CONDITIONALS
    | words.HEDGES
    | words.NON_FACTIVE_VERBS
    | words.word_set("false untrue wrong incorrect myth misconception rumor example reject except exception")
)
_ALTERNATIVES = re.compile(r"\b(?:either|(?:one|some|two) (?:or more )?of)\b", re.I)
#: Nobody wraps lines at more characters than this.
_WIDEST_WRAP = 135
#: Characters of an introduction that is repeated before each item.
_LONGEST_INTRODUCTION = 400


class Sentence(NamedTuple):
    text: str
    line: int
    #: The headings that it stands under, the outermost first.
    headings: tuple[str, ...]


def tidy(text: str) -> str:
    """Return text with single spaces, composed accents and no invisible characters."""
    return " ".join((text if text.isascii() else unicodedata.normalize("NFC", _INVISIBLE.sub("", text))).split())


def read_sentences(blocks: list[Block]) -> Iterator[Sentence]:
    """Yield the sentences of a text's blocks. A list's item takes in the introduction that it depends on."""
    headings: dict[int, str] = {}
    at = 0
    while at < len(blocks):
        if blocks[at].kind == "heading":
            headings = {depth: text for depth, text in headings.items() if depth < blocks[at].depth}
            headings[blocks[at].depth] = tidy(" ".join(blocks[at].lines))
            at += 1
            continue
        sentences, at = _with_items(blocks, at, 0)
        for text, line in sentences:
            if any(map(str.isalnum, text)):
                yield Sentence(tidy(text), line, tuple(headings.values()))


def _with_items(blocks: list[Block], at: int, nesting: int) -> tuple[list[tuple[str, int]], int]:
    """Return the sentences of a block and of the list that it introduces, and the place of the next block."""
    sentences, depth = _sentences(blocks[at]), blocks[at].depth
    at += 1
    if not sentences or nesting > 20 or not _introduces(sentences[-1][0]):
        return sentences, at
    items = []
    while at < len(blocks) and blocks[at].kind == "item" and blocks[at].depth > depth:
        nested, following = _with_items(blocks, at, nesting + 1)
        items.append((nested, len(nested) if following > at + 1 else 1))
        at = following
    items = [(nested, dependent) for nested, dependent in items if nested]
    if not items:
        return sentences, at
    introduction, line = sentences.pop()
    texts = [text for nested, _ in items for text, _ in nested]
    joints = [_joint(introduction[-_LONGEST_INTRODUCTION:], nested[0][0]) for nested, _ in items]
    has_or = any(_last_word(text) == "or" or text[:3].lower() == "or " for text in texts)
    # No item of a list of alternatives holds alone, so the list stays one sentence.
    if has_or or _ALTERNATIVES.search(introduction) or (any(joints) and len(introduction) > _LONGEST_INTRODUCTION):
        return [*sentences, (f"{introduction} {'; '.join(text.rstrip(';,.') for text in texts)}", line)], at
    if None in joints:
        sentences.append((introduction, line))
    for (nested, dependent), joint in zip(items, joints, strict=True):
        for place, (text, line) in enumerate(nested):
            text = re.sub(r"[;,](?: and)?$| and$", "", text)
            if joint is not None and (place < dependent or joint != " "):
                text = introduction.rstrip(":, ") + joint + (_in_mid_sentence(text) if joint != ": " else text)
            sentences.append((text, line))
    return sentences, at


def _introduces(text: str) -> bool:
    return text.endswith((":", ",")) or (
        _last_word(text) in _DANGLING | words.MODALS | {"not", "to"} and text[-1] != "."
    )


def _joint(introduction: str, item: str) -> str | None:
    """Return what joins an item to its list's introduction, or None if it stands alone."""
    said = _WORD.findall(introduction.lower().replace("’", "'"))
    if not said:
        return None
    if said[-1] in _OPEN_ENDED or said[-1].endswith("n't"):
        return " "
    if said[0] in _SUBORDINATORS and "following" not in said:
        return " " if "," in introduction[:-1] else ", "
    if item[0].islower() and "following" not in said and not words.MODALS.isdisjoint(said):
        return " "
    forms = {form for word in said for pos in "nv" for form in (word, *base_forms(word, pos))}
    is_doubted = forms & _DOUBTING or any(word.endswith("n't") for word in said)
    return ": " if is_doubted or item[0].islower() else None


def _in_mid_sentence(item: str) -> str:
    """Return an item without the capital that it had only for being first."""
    first, *others = _WORD.findall(item) or [""]
    is_name = not first.istitle() or (first.lower() not in OPENERS and any(word.istitle() for word in others[:1]))
    is_common = first.lower() in OPENERS - {"i"} or base_forms(first, "v")
    return item[0].lower() + item[1:] if is_common and not is_name else item


def _sentences(block: Block) -> list[tuple[str, int]]:
    """Return a block's sentences, each with the line on which it starts."""
    numbered = [(number, line) for number, line in enumerate(map(tidy, block.lines), block.line) if line]
    if not numbered:
        return []
    lines = [line for _, line in numbered]
    pieces = [*_line_ends(lines, block.kind == "item"), lines[-1]]
    text, ends = "".join(pieces), list(itertools.accumulate(map(len, pieces)))
    return [(text[start:end], numbered[bisect.bisect(ends, start)][0]) for start, end in sentence_spans(text)]


def _line_ends(lines: list[str], is_item: bool) -> Iterator[str]:
    """Yield each line but the last, with what its end means: a space if it was wrapped, or else a blank line."""
    width = max(map(len, lines))
    capitals = sum(not line[0].islower() for line in lines)
    stops = sum(bool(_STOP_AT_END.search(line)) for line in lines)
    is_lowercase_list = not (capitals or stops or is_item)
    is_line_by_line = (
        width > _WIDEST_WRAP
        or (capitals == len(lines) and not _STOP_AT_END.search(lines[-1]))
        or (len(lines) >= 4 and (capitals == len(lines) or min(capitals / 0.8, 2 * stops) >= len(lines)))
    )
    for line, following in itertools.pairwise(lines):
        last, first = _last_word(line), following.partition(" ")[0]
        if re.search(r"[^\W\d_]-$", line[-2:]) and first[0].isalpha() and first not in ("and", "or", "to"):
            yield line[:-1] if _is_hyphenated(last, _WORD.findall(first)[0]) else line
            continue
        would_have_fit = len(line) + len(first) < 0.7 * width
        if line.endswith(":"):
            is_ended = (is_line_by_line or would_have_fit) and _joint(line, following) is None
        elif line.endswith((",", "(", "–", "—")) or (last in _DANGLING and line[-1].islower()):
            is_ended = False
        elif _STOP_AT_END.search(line[-30:]):
            is_title = len(sentence_spans(f"{line[-30:]} The")) == len(sentence_spans(line[-30:]))
            is_ended = is_line_by_line and not is_title and (first[0].isupper() or width > _WIDEST_WRAP)
        else:
            looks_ended = last not in _OPEN_ENDED and (would_have_fit or first.lower() in OPENERS - {"i"})
            is_ended = (
                is_lowercase_list
                or (first[0].isupper() and looks_ended)
                or (is_line_by_line and not first[0].islower())
            )
        yield line + ("\n\n" if is_ended else " ")


def _is_hyphenated(start: str, rest: str) -> bool:
    """Return whether a hyphen at a line's end only breaks a word. That of "re-cover" may mean something."""
    is_start, is_rest, is_whole = (any(base_forms(part, pos) for pos in "nvar") for part in (start, rest, start + rest))
    return is_whole and not (is_start and is_rest)


def _last_word(text: str) -> str:
    return "".join(_WORD.findall(text[-40:].lower())[-1:])
