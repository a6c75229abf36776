"""Where the sentences of running prose begin and end, without a parser.

A wrong cut turns part of a sentence into a statement of its own, and a missed one only leaves a long sentence.
So a doubtful stop is no cut, and neither is one inside quotation marks or brackets.
"""

import bisect
import re
from collections.abc import Iterator

# fmt: off
#: Abbreviations that something always follows.
_LEADING = frozenset({
    "mr", "mrs", "messrs", "dr", "drs", "prof", "lt", "sgt", "capt", "cmdr", "mt", "mme", "mlle",
    "e.g", "eg", "i.e", "ie", "vs", "cf", "viz", "approx", "incl", "excl", "esp", "w.r.t", "a.k.a",
})
#: Titles that are also words or units when they have no capital.
_TITLES = frozenset({"Ms", "Gen", "Col", "Maj", "Adm", "Gov", "Sen", "Rep", "Rev", "Hon", "Pres", "Fr", "v"})
#: Abbreviations that stand before a number, and may be words elsewhere.
_NUMBERING = frozenset({
    "no", "nos", "nr", "fig", "figs", "eq", "eqs", "ref", "refs", "tab", "sec", "sect", "ch", "chap", "art", "par",
    "para", "p", "pp", "vol", "ver", "vers", "rev", "ca", "c", "max", "min", "ext", "tel", "est", "op", "app", "req",
    "jan", "feb", "mar", "apr", "jun", "jul", "aug", "sep", "sept", "oct", "nov", "dec",
})
#: Abbreviations that may also end a sentence.
_TRAILING = frozenset({
    "etc", "al", "inc", "ltd", "co", "corp", "bros", "jr", "sr", "st", "ave", "blvd", "rd", "dept", "univ", "govt",
    "assoc", "misc", "resp", "sp", "spp", "subsp", "var", "ed", "eds", "suppl", "ft", "lb", "lbs", "oz", "wt", "avg",
})
#: Nouns after which a capital letter is a label, and no initial.
_LABELED = frozenset({
    "vitamin", "type", "group", "class", "grade", "phase", "stage", "level", "plan", "option", "part", "section",
    "appendix", "annex", "table", "figure", "exhibit", "schedule", "hepatitis", "influenza", "protein", "kinase",
    "factor", "complex", "cyclin", "model", "version", "category", "drive", "room", "gate", "point", "step", "war",
})
#: Words that, with a capital, begin a sentence far more often than they continue a name.
OPENERS = frozenset({
    "a", "an", "the", "this", "that", "these", "those", "it", "its", "he", "she", "they", "we", "you", "i", "his",
    "her", "their", "our", "your", "my", "there", "here", "every", "each", "all", "some", "no", "none", "any", "most",
    "many", "few", "both", "neither", "either", "several", "everyone", "everybody", "everything", "someone",
    "somebody", "something", "nobody", "nothing", "anyone", "only", "if", "when", "while", "after", "before",
    "although", "because", "since", "unless", "however", "but", "thus", "therefore", "then", "also", "moreover",
    "furthermore", "finally", "in", "on", "at", "for", "to", "by", "with", "as", "from", "during", "what", "who",
})
#: Those that do so even without one.
_SUBJECTS = frozenset({"the", "it", "he", "she", "they", "we", "there", "every", "all", "some", "no", "if"})
# fmt: on

_BLANK_LINE = re.compile(r"\n[^\S\n]*\n|\u2029")
_STOP = re.compile(r"""(?<![.!?…])([.!?…]++)["'”’»)\]]*+(?:\[[\d,–-]+\])*+(?=\s)|[。！？]+""")
_LAST_WORDS = re.compile(r"(?:(?<!\w)(\w+) )?(?<![\w.])(\w+(?:\.\w+)*) ?$")
_NEXT_WORD = re.compile(r"""\s+["'“‘«(\[]*(\w[\w-]*\.?|\S)""")
_DOTTED = re.compile(r"(?:[^\W\d_]{1,2}\.)+[^\W\d_]")
_LIST_NUMBER = re.compile(r"\s*(?:\d{1,3}(?:\.\d{1,3})*|[a-z]|[ivx]{2,4})")
# The bound on length keeps a mark that is never closed from swallowing a page.
_ENCLOSED = re.compile(
    r"""\((?:[^()]|\([^()]{0,200}\)){0,600}+\)|\[[^\[\]]{0,600}+\]|“[^“”]{0,1000}+”|«[^«»]{0,1000}+»"""
    r"""|(?<![\w.,!?])"[^"]{0,1000}+"(?!\w)|(?<![\w.,!?])['‘](?=[^\W\d])(?:[^'‘’]|['’](?=\w)){0,600}+(?<=\S)['’]"""
)


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Return the start and end of each sentence, without the space around it. A blank line always ends one.

    >>> text = "Dr. Lee took 2.5 mg. It helped."
    >>> [text[start:end] for start, end in sentence_spans(text)]
    ['Dr. Lee took 2.5 mg.', 'It helped.']
    """
    spans, start = [], 0
    for paragraph_end in [*(blank.end() for blank in _BLANK_LINE.finditer(text)), len(text)]:
        offset = start
        for cut in (*_cuts(text[start:paragraph_end]), paragraph_end - offset):
            piece = text[start : offset + cut]
            if stripped := piece.strip():
                first = start + len(piece) - len(piece.lstrip())
                spans.append((first, first + len(stripped)))
            start = offset + cut
    return spans


def _cuts(paragraph: str) -> Iterator[int]:
    """Yield the end of each sentence that another follows."""
    stops = list(_STOP.finditer(paragraph))
    edges = [edge for enclosed in _ENCLOSED.finditer(paragraph) for edge in enclosed.span()] if stops else []
    start = 0
    for stop in stops:
        is_enclosed = bisect.bisect_right(edges, stop.end()) % 2
        if not is_enclosed and (stop[1] is None or _ends_sentence(paragraph, start, stop)):
            start = stop.end()
            yield start


def _ends_sentence(paragraph: str, start: int, stop: re.Match[str]) -> bool:
    following = _NEXT_WORD.match(paragraph, stop.end())
    if not following or following[1] in ".,;:)]" or _LIST_NUMBER.fullmatch(paragraph, start, stop.start()):
        return False
    after = following[1]
    is_lowercase = after.removesuffix(".").replace("-", "").isalpha() and after.islower()
    if stop[0] != ".":
        return not is_lowercase
    last = _LAST_WORDS.search(paragraph[max(start, stop.start() - 40) : stop.start()])
    before, word = (last[1] or "", last[2]) if last else ("", "")
    folded = word.lower()
    if (folded in _LEADING and not word.isupper()) or word in _TITLES:
        return False
    if folded in _NUMBERING and any(map(str.isdigit, after[:2])):
        return False
    is_letter = len(word) == 1 and word.isalpha() and not before[-1:].isdigit()
    if is_letter and before.lower() in _LABELED:
        return not is_lowercase
    if is_letter or _DOTTED.fullmatch(word) or (folded in _TRAILING and not word.isupper()):
        return after[0].isupper() and (after.lower() in OPENERS or (is_letter and len(after) == 1))
    # Some people type no capitals at all.
    return not is_lowercase or after in _SUBJECTS or paragraph[start : start + 20].lstrip()[:1].islower()
