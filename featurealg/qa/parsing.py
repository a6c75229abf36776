"""Raw text to parsed sentences, by spaCy."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from featurealg.english.spacy_model import documents
from featurealg.formats.files import PathLike, open_text
from featurealg.qa.focus import plain_question
from featurealg.qa.questions import Entity, Parse, Parsed, Question, check_questions, with_parse
from featurealg.runtime.blocks import Progress
from featurealg.runtime.errors import FormatError
from featurealg.runtime.limits import MAX_DOCUMENT_CHARACTERS, check_limit

# A blank line, a Markdown heading, a table row or a list item ends a paragraph. Other line ends may be mere wrapping.
_PARAGRAPH = re.compile(r"^[ \t]*#.*|\S.*(?:\n(?![ \t]*(?:$|[#|]|[-*•] |\d{1,2}[.)] )).*)*", re.MULTILINE)
# The parser's memory grows with the text, so a long paragraph is cut, at a sentence end if it has one.
_PASSAGE = re.compile(r".{1,5000}\Z|.{1,5000}[.!?]\s|.{1,5000}\s|.{1,5000}", re.DOTALL)


def parse(questions: Iterable[Question], *, progress: Progress | None = None) -> list[Question]:
    """Return the questions with their raw text parsed by spaCy, so that later calls need not parse it again.

    Text that has a parse, as TrecQA's does, is left as it is. `progress` is called with the work done and the
    work in all.
    """
    questions = check_questions(questions)
    # Sorted, since the rounding within a batch could otherwise make a parse depend on the candidates' order.
    asked = {plain_question(q.text) for q in questions if not isinstance(q.text, Parsed)}
    raw = sorted(asked | {text for q in questions for text in q.candidates if not isinstance(text, Parsed)})
    if not raw:
        return questions
    parses = dict(zip(raw, map(_parse_of, _docs(raw, progress)), strict=True))

    def ready(text: str, wording: Callable[[str], str] = str) -> str:
        return text if isinstance(text, Parsed) else with_parse(text, parses[wording(text)])

    return [Question(ready(q.text, plain_question), map(ready, q.candidates), q.labels, q.id) for q in questions]


def read_sentences(
    path: PathLike, *, by_line: bool = False, progress: Progress | None = None
) -> list[tuple[int, Parsed]]:
    """Return the sentences of a text file, each with the line that it starts on."""
    with open_text(path) as stream:
        text = stream.read(MAX_DOCUMENT_CHARACTERS + 1)
    check_limit(f"{path}: its characters", len(text), MAX_DOCUMENT_CHARACTERS, "Split it, or search it first.")
    if "\0" in text:
        raise FormatError(f"{path} is not UTF-8 text (it has zero bytes). Save it as plain text in UTF-8.")
    paragraphs = re.finditer(r"\S.*", text) if by_line else _PARAGRAPH.finditer(text)
    passages = [part for paragraph in paragraphs for part in _PASSAGE.finditer(text, *paragraph.span())]
    sentences, line, seen = [], 1, 0
    for passage, doc in zip(passages, _docs([passage[0] for passage in passages], progress), strict=True):
        starts = [passage.start() + character.start() for character in re.finditer(r"\S", passage[0])]
        done = 0
        for span in [doc[:]] if by_line else doc.sents:
            if any(character.isalnum() for character in span.text):
                line, seen = line + text.count("\n", seen, starts[done]), starts[done]
                sentences.append((line, with_parse(span.text, _parse_of(span))))
            done += len(span.text.replace(" ", ""))
    if not sentences:
        raise FormatError(f"{path}, line 1: the file has no sentences, so there are no candidates to rank.")
    return sentences


def _docs(texts: list[str], progress: Progress | None) -> Iterator[Any]:
    for done, doc in enumerate(documents(texts, without=["lemmatizer"]), 1):
        if progress:
            progress(done, len(texts))
        yield doc


def _parse_of(tokens: Any) -> Parse:
    first = tokens[0].i
    return Parse(
        tuple(token.text for token in tokens),
        tuple(token.tag_ for token in tokens),
        tuple(token.dep_ for token in tokens),
        tuple(token.head.i - first for token in tokens),
        tuple(Entity(span.start - first, span.end - first, span.label_) for span in tokens.ents),
    )
