"""Where documents come from: a program's texts, text and Markdown files, folders, and a column of a table."""

import os
import re
import warnings
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from featurealg.documents.blocks import read_blocks, without_label
from featurealg.documents.prose import read_sentences
from featurealg.formats.columns import Column, read_table
from featurealg.formats.files import PathLike, open_text, split_suffix
from featurealg.runtime.errors import FeatureAlgWarning, FormatError, InputError
from featurealg.runtime.limits import MAX_SENTENCE_CHARACTERS, check_limit

MARKDOWN = (".md", ".markdown")
TEXT = (".txt", ".text", *MARKDOWN)
TABLES = (".csv", ".tsv", ".jsonl", ".parquet")
#: Documents whose source is no prose, and would be misread as plain text.
_TO_CONVERT = re.compile(r"\.(?:pdf|docx?|odt|rtf|epub|pptx?|html?|xml|tex|xlsx?|ods|json)")
_TEXT_HEADINGS = "text sentence statement requirement claim | description abstract"
#: Characters in all. Indexing takes about 40 bytes for each.
MAX_CHARACTERS = 250_000_000


class Source(NamedTuple):
    """A document. `markdown` is None if only its text can tell; a table's cell has the line of its `row`."""

    name: Hashable
    text: str
    markdown: bool | None = None
    row: int | None = None


def given_sources(texts: Any) -> list[Source]:
    """Return the documents of a list, or of a dict or pandas Series from name to text."""
    if isinstance(texts, str | bytes | os.PathLike) or hasattr(texts, "columns") or not isinstance(texts, Iterable):
        raise InputError(
            f"texts must be a list of texts, or a dict from name to text; got a {type(texts).__name__}. "
            "Put one text in a list, take one column of a table, or read files with Documents.read."
        )
    sources = []
    for name, text in texts.items() if isinstance(texts, Mapping) or hasattr(texts, "items") else enumerate(texts):
        if not isinstance(text, str):
            remedy = "Read files with Documents.read." if isinstance(text, os.PathLike) else "Leave it out."
            raise InputError(f"document {name!r} must be a text; got {repr(text)[:60]}. {remedy}")
        sources.append(Source(name, text, (isinstance(name, str) and name.lower().endswith(MARKDOWN)) or None))
    _check_size(sum(len(source.text) for source in sources))
    return sources


def read_sources(
    paths: PathLike | Iterable[PathLike],
    column: str | int | None = None,
    id: str | int | None = None,
    where: Any = None,
) -> list[Source]:
    """Return the documents of files and folders. Each row of a table is one."""
    if not isinstance(paths, Iterable) or isinstance(paths, str):
        paths = [paths]
    files = list({os.path.realpath(file): file for path in paths for file in _files(path)}.values())
    if not files:
        raise InputError("no files were named. Give at least one file or folder.")
    has_options = column is not None or id is not None or bool(where)
    # Standard input and the like have no suffix to tell by.
    tables = [
        file
        for file in files
        if (suffix := split_suffix(file)[1]) in TABLES or (has_options and (len(files) == 1 or suffix not in TEXT))
    ]
    if has_options and not tables:
        raise InputError(f"a column was named, but no file is a table. Name a {', '.join(TABLES)} file.")
    sources, size = [], 0
    for file in files:
        read = (
            _rows(file, column, id, where, len(files) > 1) if file in tables else [_text(file, MAX_CHARACTERS - size)]
        )
        _check_size(size := size + sum(len(source.text) for source in read))
        sources += read
    return sources


def _check_size(characters: int) -> None:
    check_limit("the documents' characters", characters, MAX_CHARACTERS, "Take fewer documents at a time.")


def _files(path: PathLike) -> list[str]:
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"expected the path of a file or folder; got a {type(path).__name__}.")
    if not os.path.isdir(os.path.expanduser(path)):
        return [os.fspath(path)]
    found = sorted(_walk(os.path.expanduser(path)))
    texts = [file for file in found if split_suffix(file)[1] in TEXT]
    if not texts:
        raise InputError(f"the folder {path} holds no {', '.join(TEXT)} file. Name other files one by one.")
    suffixes = Counter(split_suffix(file)[1] for file in found)
    if left := [f"{count} {end}" for end, count in suffixes.items() if _TO_CONVERT.fullmatch(end) or end in TABLES]:
        message = f"in {path}, only text and Markdown files are read, and not {', '.join(left)}."
        warnings.warn(message, FeatureAlgWarning, stacklevel=4)
    return texts


def _walk(folder: str) -> Iterator[str]:
    def fail(error: OSError) -> None:
        raise error

    for parent, folders, names in os.walk(folder, onerror=fail):
        folders[:] = [name for name in folders if not name.startswith(".")]
        paths = (Path(parent, name) for name in names if not name.startswith("."))
        yield from (os.fspath(path) for path in paths if path.is_file())


def _text(path: str, most: int) -> Source:
    suffix = split_suffix(path)[1]
    if _TO_CONVERT.fullmatch(suffix):
        raise FormatError(f"{path}: {suffix} files are not read. Save it as text, Markdown or CSV.")
    with open_text(path) as stream:
        text = stream.read(most + 1)
    if "\0" in text:
        raise FormatError(f"{path} holds NUL bytes, so it is binary or UTF-16. Save it as UTF-8 text.")
    return Source(path, text, suffix in MARKDOWN or None)


def _rows(path: str, column: str | int | None, id: str | int | None, where: Any, is_one_of_many: bool) -> list[Source]:
    columns = [Column("text", column, _TEXT_HEADINGS, option="column"), Column("id", id, "id", required=False)]
    table = read_table(path, columns, where=where)
    lines = table.lines.tolist()
    ids = table["id"] if "id" in table else [""] * len(table)
    prefix = f"{path}#" if is_one_of_many else ""
    return [
        Source(prefix + name if name else f"{path}:{line}", text, False, line)
        for name, text, line in zip(ids, table["text"], lines, strict=True)
    ]


def read_claims(path: PathLike, column: str | int | None = None) -> list[tuple[int, str]]:
    """Return each claim with its line: the lines of a text file, the sentences of a Markdown file, or a column."""
    if column is not None or split_suffix(path)[1] in TABLES:
        table = read_table(path, [Column("claim", column, "claim | text sentence statement", option="claim-column")])
        claims = list(zip(table.lines.tolist(), table["claim"], strict=True))
    elif (source := _text(os.fspath(path), MAX_CHARACTERS)).markdown:
        claims = [(sentence.line, sentence.text) for sentence in read_sentences(read_blocks(source.text, True))]
    else:
        claims = [(line, without_label(text.strip())) for line, text in enumerate(source.text.split("\n"), 1)]
    for line, claim in claims:
        check_limit(f"{path}, line {line}: its characters", len(claim), MAX_SENTENCE_CHARACTERS, "Split the claim.")
    if not (claims := [(line, claim) for line, claim in claims if any(map(str.isalnum, claim))]):
        raise FormatError(f"{path} holds no claims. Give one on each line.")
    return claims
