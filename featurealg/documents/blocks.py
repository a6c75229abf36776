"""The layout of a text: its headings, paragraphs and list items, with the number of each line."""

import functools
import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from featurealg.english.words import word_set

_LINE_END = re.compile(r"\r\n?|[\n\x85\u2028\u2029]")
_RULE = re.compile(r"([-=~_*^])\1{2,}")
_BULLET = re.compile(r"[-*+–—]\s+|[•◦▪▫■●○‣·\uf0b7\uf0a7]\s*")
# "2.5 GB" and "E. coli" begin sentences too, so a bare number needs two dots or a telling word after it.
_NUMBER = re.compile(
    r"(?:\d{1,3}(?:\.\d{1,3})*[.)]|\(?(?:[a-zA-Z]|[ivx]{1,4}|\d{1,3})\)|[a-h]\."
    r"|\d{1,3}(?:\.\d{1,3}){2,}(?=\s+[A-Z])|\d{1,3}\.\d{1,3}(?=\s+(?:The|An?|All|Each|Every|No|If|When)\s)"
    r"|\[[A-Z][A-Z_-]{0,11}\d[\d.]*\]:?|[A-Z][A-Z_-]{0,11}\d+(?:\.\d+)*(?:[:.)](?=\s+[A-Z])|(?=\t)))\s+"
)
_MARKDOWN_SIGN = re.compile(
    r"^(?:#{1,6} +[^a-z\s]|```|\|? *:?-{3,}:? *\|)|(?<![\w*])\*\*\w[^*\n]{0,200}\*\*(?!\w)|\]\((?:https?:|\.|#)", re.M
)
_FRONT_MATTER = re.compile(r"\A---[ \t]*\n(?=[\w-]+:).*?\n(?:---|\.\.\.)[ \t]*$", re.S | re.M)
_HIDDEN_HTML = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style|pre|del|s)\b.*?(?:</\1>|\Z)", re.S | re.I)
_TAG = re.compile(r"<(/?)([a-zA-Z][\w-]*)[^<>]*>")
#: Any other name in angle brackets is likely a placeholder, and part of its sentence.
_INLINE_TAGS = word_set("a abbr b br code em i img ins kbd mark small span strong u")
_WORDS_OF_A_SENTENCE = 4
_LONGEST_TITLE = 40


@dataclass
class Block:
    """Lines that belong together. `depth` is a heading's level, or grows as an item is nested."""

    kind: Literal["heading", "paragraph", "item"]
    line: int
    lines: list[str]
    depth: int = 0


def read_blocks(text: str, markdown: bool | None = None) -> list[Block]:
    """Return the blocks of a text, which is Markdown if `markdown` says so or, by default, if it has its signs."""
    text = _LINE_END.sub("\n", text)
    if markdown or (markdown is None and _MARKDOWN_SIGN.search(text)):
        # Indented lines are code only where we were told that the text is Markdown.
        return list(_markdown_blocks(text, indented_code=bool(markdown)))
    return _plain_blocks(text.split("\n"), 1)


def without_label(line: str) -> str:
    """Return a line without its bullet, and without its number or a label such as "REQ-7:"."""
    for pattern in (_BULLET, _NUMBER):
        if marker := pattern.match(line):
            line = line[marker.end() :]
    return line


def _plain_blocks(lines: list[str], first: int, depth: int = 0) -> list[Block]:
    blocks: list[Block] = []
    current = None
    for number, raw in enumerate(lines, first):
        line, indent = raw.strip(), len(raw) - len(raw.lstrip())
        if not line or _RULE.fullmatch(line):
            if line and current and len(current.lines) == 1 and not current.lines[0].endswith("."):
                current.kind, current.depth = "heading", 1 if line[0] == "=" else 2
            current = None
        elif _BULLET.match(line) or (_NUMBER.match(line) and _may_number(current, line)):
            blocks.append(current := Block("item", number, [without_label(line)], depth + 1 + indent))
        elif current is None or (
            current.kind == "item" and indent < current.depth - depth and _ends_list(current, line)
        ):
            blocks.append(current := Block("item" if depth else "paragraph", number, [line], depth))
        else:
            current.lines.append(line)
    return blocks


def _may_number(current: Block | None, line: str) -> bool:
    """Return whether a number may begin the next line as a label, and not as the end of a wrapped sentence."""
    if current is None or current.kind == "item" or current.lines[-1].endswith((".", ":", ";", "!", "?")):
        return True
    is_after_title = len(current.lines) == 1 and len(current.lines[0]) < _LONGEST_TITLE
    return (line[0].isupper() and line.split()[0].endswith(":")) or (is_after_title and line[:2] in ("1.", "1)"))


def _ends_list(item: Block, line: str) -> bool:
    return item.lines[-1].endswith(".") and line[0].isupper()


@functools.cache
def _parser(indented_code: bool) -> Any:
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
    return parser if indented_code else parser.disable("code")


def _markdown_blocks(text: str, indented_code: bool) -> Iterator[Block]:
    """Yield what a reader of the page sees as prose: no code, comments, front matter or struck-out words."""
    tokens = _parser(indented_code).parse(_FRONT_MATTER.sub(_only_line_ends, text))
    depth, row_line, cells = 0, 0, list[str]()
    for opener, token in zip(tokens[:1] + tokens, tokens, strict=False):
        line = token.map[0] + 1 if token.map else 0
        if token.tag in ("li", "blockquote"):
            depth += token.nesting
        elif token.type == "tr_open":
            row_line, cells = line, []
        elif token.type == "tr_close":
            yield from _row_blocks(cells, row_line)
        elif token.type == "html_block":
            shown = _TAG.sub(lambda tag: f" {_only_line_ends(tag)}", _HIDDEN_HTML.sub(_only_line_ends, token.content))
            yield from _plain_blocks(html.unescape(shown).split("\n"), line, depth)
        elif token.type == "inline" and opener.type == "heading_open":
            yield Block("heading", line, [_inline_text(token)], int(opener.tag[1]))
        elif token.type == "inline" and opener.type == "td_open":
            cells.append(_inline_text(token).strip())
        elif token.type == "inline" and opener.type == "paragraph_open":
            # An open box stays in the text: what is still to do is not yet so.
            lines = re.sub(r"^\[[xX]\] ", "", _inline_text(token)).split("\n")
            yield from _plain_blocks(lines, line, depth)


def _row_blocks(cells: list[str], line: int) -> Iterator[Block]:
    """Yield the cells of a table's row that hold sentences or, if none does, the row as one."""
    sentences = [cell for cell in cells if len(cell.split()) >= _WORDS_OF_A_SENTENCE or cell.endswith(".")]
    for text in sentences or [" | ".join(cells)] * any(cells):
        yield Block("paragraph", line, [text])


def _inline_text(inline: Any) -> str:
    pieces, struck = [], 0
    for token in inline.children:
        tag = _TAG.fullmatch(token.content) if token.type == "html_inline" else None
        name = tag[2].lower() if tag else token.tag
        if name in ("s", "del", "strike"):
            struck += (-1 if tag[1] else 1) if tag else token.nesting
        elif token.type in ("softbreak", "hardbreak"):
            pieces.append("\n")
        elif struck > 0 or token.type == "image" or (token.type == "html_inline" and not tag):
            pieces.append("\n" * token.content.count("\n"))
        elif tag and name in _INLINE_TAGS:
            pieces.append(" " * (name == "br"))
        else:
            pieces.append(token.content)
    return "".join(pieces)


def _only_line_ends(match: re.Match[str]) -> str:
    return "\n" * match[0].count("\n")
