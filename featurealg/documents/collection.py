"""A collection of documents, against which claims are checked and within which statements are audited."""

import functools
import itertools
from collections.abc import Iterable, Iterator, Mapping, Sized
from typing import Any, Self

import numpy as np

from featurealg.algebra.space import Space
from featurealg.documents import auditing
from featurealg.documents.blocks import read_blocks
from featurealg.documents.checking import Checker
from featurealg.documents.findings import Finding, Passage
from featurealg.documents.prose import read_sentences, tidy
from featurealg.documents.retrieval import SentenceIndex
from featurealg.documents.sources import Source, given_sources, read_sources
from featurealg.english.taxonomy import Taxonomy, hierarchy_of
from featurealg.formats.files import PathLike
from featurealg.runtime.blocks import Progress
from featurealg.runtime.checks import check_integer, check_number
from featurealg.runtime.errors import InputError
from featurealg.runtime.limits import MAX_SENTENCE_CHARACTERS, check_limit
from featurealg.sentences.reasoner import Reasoner

#: A section is a sentence's context in retrieval. A long one holds every word, so it is cut into parts.
_SENTENCES_PER_SECTION = 25
_CLAIMS_PER_BATCH = 32


class Documents:
    """Texts, split into sentences and indexed by their words. A sentence is parsed only when it is a candidate.

    Parameters
    ----------
    texts : list of str, or dict from name to str
        Plain text or Markdown. In a list, a document is named by its position.
    reasoner : Reasoner, optional
        What judges the candidates; by default `Reasoner()`. Its taxonomy also widens the search for them.
    progress : callable, optional
        Called with the work done and the work in all.

    Attributes
    ----------
    passages : tuple of Passage
        Every sentence, in order. `len` counts them.
    """

    def __init__(
        self,
        texts: Iterable[str] | Mapping[Any, str],
        *,
        reasoner: Reasoner | None = None,
        progress: Progress | None = None,
    ) -> None:
        self._take(given_sources(texts), reasoner, progress)

    @classmethod
    def read(
        cls,
        paths: PathLike | Iterable[PathLike],
        *,
        column: str | int | None = None,
        id: str | int | None = None,
        where: Any = None,
        reasoner: Reasoner | None = None,
        progress: Progress | None = None,
    ) -> Self:
        """Read text and Markdown files, folders of them, and tables.

        Parameters
        ----------
        paths : path or list of paths
            A document is named by its path. Of a folder, all .txt and .md files are read, but for hidden ones.
        column, id : str or int, optional
            In a CSV, TSV or JSON Lines file each row is a document. These are the columns of its text and its name,
            if their headings do not say so. A row without a name is called like "table.csv:7".
        where : dict, optional
            Take only the rows that have these values.
        reasoner, progress
            As in the constructor.
        """
        return cls.__new__(cls)._take(read_sources(paths, column, id, where), reasoner, progress)

    def _take(self, sources: list[Source], reasoner: Reasoner | None, progress: Progress | None) -> Self:
        if reasoner is not None and not isinstance(reasoner, Reasoner):
            raise InputError(f"reasoner must be a fa.Reasoner; got a {type(reasoner).__name__}.")
        self.reasoner, self._count = Reasoner() if reasoner is None else reasoner, len(sources)
        passages, sections, headings = [], [], list[str]()
        for done, source in enumerate(sources):
            sentences = read_sentences(read_blocks(source.text, source.markdown))
            for trail, group in itertools.groupby(sentences, lambda sentence: sentence.headings):
                section = [
                    Passage(source.name, source.row or line, text, "".join(trail[-1:])) for text, line, _ in group
                ]
                parts = -(-len(section) // _SENTENCES_PER_SECTION)
                sections += [len(headings) + at * parts // len(section) for at in range(len(section))]
                headings += [" ".join(trail)] * parts
                passages += section
            if progress:
                progress(done + 1, 2 * len(sources))
        self.passages = tuple(passages)
        self._index = SentenceIndex(
            [passage.text for passage in passages],
            np.array(sections, int),
            headings,
            hierarchy_of(Taxonomy([]) if self.reasoner.taxonomy is None else self.reasoner.taxonomy),
            None if progress is None else lambda done, total: progress(total + done, 2 * total),
        )
        return self

    @functools.cached_property
    def space(self) -> Space:
        """A row for each passage and a feature for each term, weighted by its inverse document frequency."""
        return Space(self._index.matrix * self._index.weights, features=self._index.terms)

    @functools.cached_property
    def _checker(self) -> Checker:
        return Checker(self.passages, self._index, self.reasoner)

    def check(self, claim: str, k: int = 5) -> Finding:
        """Judge a claim by the documents, and say where.

        Parameters
        ----------
        claim : str
            If it has several sentences, all must hold.
        k : int
            The most passages to give as evidence. A proof that needs more is given whole.

        Returns
        -------
        Finding
            A `Judgment` with `evidence`. If passages disagree its label is "neutral", and `supporting` and
            `opposing` hold the two sides.
        """
        return next(self.check_all([claim], k))

    def check_all(self, claims: Iterable[str], k: int = 5, *, progress: Progress | None = None) -> Iterator[Finding]:
        """Yield the finding of each claim. It is faster than `check` in a loop, as it parses in batches."""
        if isinstance(claims, str) or not isinstance(claims, Iterable):
            raise InputError(f"claims must be a list of texts; got a {type(claims).__name__}. For one, use check.")
        total = len(claims) if isinstance(claims, Sized) else 0
        return self._findings(map(_checked_claim, claims), check_integer("k", k), total, progress)

    def _findings(self, claims: Iterator[str], k: int, total: int, progress: Progress | None) -> Iterator[Finding]:
        done = 0
        while batch := list(itertools.islice(claims, _CLAIMS_PER_BATCH)):
            yield from self._checker.check(batch, k)
            done += len(batch)
            if progress:
                progress(done, total)

    def audit(self, *, threshold: float = auditing.DEFAULT_THRESHOLD, progress: Progress | None = None) -> Any:
        """List the pairs of sentences that contradict each other, say the same, or of which one entails the other.

        Parameters
        ----------
        threshold : float
            A pair is judged if one sentence holds this share of the other's words, by weight. Lower it to let a
            model see looser paraphrases.
        progress : callable, optional
            Called with the pairs judged and the pairs in all.

        Returns
        -------
        DataFrame
            `first` and `second` name the documents, and `first_text`, `second_text`, `first_line` and `second_line`
            give the sentences. `relation` is "contradicts", "same" or "entails" (the first entails the second), and
            `basis` "proof" or "model". `steps` and `assumptions` give the grounds.
        """
        import pandas as pd

        return pd.DataFrame(
            map(auditing.Relation.row, related_pairs(self, threshold, progress)), columns=auditing.COLUMNS
        )

    def __len__(self) -> int:
        return len(self.passages)

    def __repr__(self) -> str:
        return f"<Documents: {len(self):,} sentences in {self._count:,} documents>"


def related_pairs(documents: Documents, threshold: float, progress: Progress | None) -> list[auditing.Relation]:
    """Return the rows of `Documents.audit` as records, for the command line."""
    threshold = check_number("threshold", threshold, 0.1, 1)
    return auditing.audit(documents.passages, documents._index, documents.reasoner, threshold, progress)


def _checked_claim(claim: object) -> str:
    if not isinstance(claim, str):
        raise InputError(f"a claim must be a text; got a {type(claim).__name__}. For a list, use check_all.")
    check_limit("a claim's characters", len(claim), MAX_SENTENCE_CHARACTERS, "Check its sentences one by one.")
    return tidy(claim)
