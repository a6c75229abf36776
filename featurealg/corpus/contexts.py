"""What a source of contexts is: a way to read files, a survey of their words, and a tally of each batch."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from featurealg.algebra.labels import Names
from featurealg.corpus.accumulator import Tally
from featurealg.corpus.lemmas import Spelling
from featurealg.corpus.reading import running_text
from featurealg.corpus.splitting import split_lines, split_lines_by_first_edition
from featurealg.corpus.transcript import Transcript
from featurealg.formats.files import PathLike
from featurealg.runtime.blocks import Progress


@dataclass
class Survey:
    """What the first pass learns of a corpus."""

    frequency: Counter[str] = field(default_factory=Counter)  # By label.
    labels: dict[str, str] = field(default_factory=dict)  # Of each token that is a word.
    notes: dict[str, Counter[str]] = field(default_factory=dict)  # What else a source counts of its tokens.

    @classmethod
    def of(cls, tokens: dict[str, int], spelling: Spelling) -> "Survey":
        labels = spelling.labels(tokens)
        frequency: dict[str, int] = {}  # A Counter is slow to fill with new keys.
        for label, times in zip(labels.values(), tokens.values(), strict=True):
            frequency[label] = frequency.get(label, 0) + times
        return cls(Counter(frequency), labels)

    def merged(self, other: "Survey") -> "Survey":
        notes = {name: counts + other.notes[name] for name, counts in self.notes.items()}
        return Survey(self.frequency + other.frequency, self.labels | other.labels, notes)

    def rows(self, words: Names) -> dict[str, int]:
        """Return the row of each token whose word is kept."""
        rows = words.positions
        return {token: rows[label] for token, label in self.labels.items() if label in rows}


@dataclass(frozen=True)
class Contexts(ABC):
    """A source of contexts. By default it reads the words of running text."""

    spelling: Spelling
    symmetric: ClassVar[bool] = False

    def transcript(self, files: Sequence[PathLike]) -> Transcript:
        split = split_lines_by_first_edition if self.spelling.edition == 1 else split_lines
        return Transcript(files, running_text, split)

    def survey(self, transcript: Transcript, threads: int, progress: Progress | None) -> Survey:
        return Survey.of(transcript.record(threads, progress), self.spelling)

    @abstractmethod
    def tally(self, survey: Survey, words: Names) -> Tally:
        """Return the way to count these words' contexts."""

    @abstractmethod
    def remembered(self) -> dict[str, Any]:
        """Return the entries of the recipe that are this source's own."""
