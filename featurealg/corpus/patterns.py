"""Patterns that name a word's kind, such as "Y such as X" (Hearst 1992), as a source of contexts."""

import itertools
import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from featurealg.algebra.canonical import Matrix, keep_cells, per_cell
from featurealg.algebra.labels import Names
from featurealg.corpus.accumulator import Tally, accumulate, add_counts
from featurealg.corpus.contexts import Contexts, Survey
from featurealg.corpus.english import FUNCTION_WORDS, Role, role_of
from featurealg.corpus.noun_phrases import LONGEST_LIST, Slot, read_heads
from featurealg.corpus.reading import running_text
from featurealg.corpus.sequences import SequenceFinder
from featurealg.corpus.splitting import fold_case, is_word, split_lines_with_marks
from featurealg.corpus.transcript import Transcript
from featurealg.formats.files import PathLike
from featurealg.runtime.blocks import Array, Progress
from featurealg.runtime.errors import FeatureAlgWarning

Wordings = list[tuple[str, ...]]


class _Parts(NamedTuple):
    before: Wordings
    left: Slot
    cue: Wordings
    right: Slot
    after: Wordings
    narrower_first: bool


@dataclass(frozen=True)
class Pattern:
    template: str

    def parts(self) -> _Parts:
        items = self.template.split()
        first, second = [at for at, item in enumerate(items) if item.lstrip("^").removesuffix("s") in ("X", "Y")]

        def slot(item: str, step: int) -> Slot:
            one = item.startswith("^") or ("Y" in item and step < 0)
            return Slot(step, 1 if one else LONGEST_LIST, item.endswith("s"), item.startswith("^"))

        before, cue, after = map(_wordings, (items[:first], items[first + 1 : second], items[second + 1 :]))
        return _Parts(before, slot(items[first], -1), cue, slot(items[second], 1), after, "X" in items[first])


def _wordings(items: Sequence[str]) -> Wordings:
    choices = [[*fold_case(item).removesuffix("?").split("|"), *[""] * item.endswith("?")] for item in items]
    return list(dict.fromkeys(tuple(filter(None, words)) for words in itertools.product(*choices)))


PATTERNS = tuple(
    map(
        Pattern,
        [
            "Y ,|(? such as X",
            "such Ys as X",
            "X ,? and|or many|some|several|various|most|all|any? other Y",
            "Ys ,|(? including|especially|particularly|notably X",
            "Ys ,|(? like X",
            "Ys include X",
            "^X is|was also|now? a|an Y",
            "^X are Ys",
            "^X is|was one of the Ys",
        ],
    )
)


def as_patterns(given: Iterable[Pattern | str]) -> tuple[Pattern, ...]:
    return tuple(pattern if isinstance(pattern, Pattern) else Pattern(pattern) for pattern in given)


@dataclass(frozen=True)
class Patterns(Contexts):
    """A word's contexts are the words that patterns name as its kinds."""

    patterns: tuple[Pattern, ...]

    def remembered(self) -> dict[str, Any]:
        return {"contexts": "patterns", "patterns": tuple(pattern.template for pattern in self.patterns)}

    def transcript(self, files: Sequence[PathLike]) -> Transcript:
        return Transcript(files, running_text, split_lines_with_marks)

    def survey(self, transcript: Transcript, threads: int, progress: Progress | None) -> Survey:
        tokens = transcript.record(threads, progress)
        survey = Survey.of({token: n for token, n in tokens.items() if is_word(token)}, self.spelling.label)
        known = [FUNCTION_WORDS.get(t.lower(), Role.NOUN if t in survey.labels else Role.OTHER) for t in tokens]
        codes = dict(zip(tokens, itertools.count()))
        tally = _LoneWords(codes, -1, (1, len(tokens)), 2, np.array([*known, Role.END], np.int8))
        alone = accumulate(transcript, tally, threads).toarray()[0].tolist()
        survey.notes = {"uses": Counter(tokens), "alone": Counter({t: n for t, n in zip(tokens, alone) if n})}
        return survey

    def tally(self, survey: Survey, words: Names) -> Tally:
        parts = [pattern.parts() for pattern in self.patterns]
        fixed = (word for part in parts for wording in (*part.before, *part.cue, *part.after) for word in wording)
        numbers = {word: number for number, word in enumerate(dict.fromkeys(fixed), 1)}
        uses, alone, rows = survey.notes["uses"], survey.notes["alone"], survey.rows(words)
        readings: dict[tuple[int, int, int], int] = {}
        codes = {}
        for token, times in uses.items():
            lower = token.lower()
            if token in survey.labels:
                # A capital that only opens a sentence makes no name.
                spelled = lower if uses[lower] >= times else token
                role = role_of(spelled, uses[spelled], alone[spelled])
            else:
                role = FUNCTION_WORDS.get(token, Role.OTHER)
            codes[token] = readings.setdefault((rows.get(token, -1), role, numbers.get(lower, 0)), len(readings))
        row, role, number = np.array([*readings, (-1, Role.END, -1)], np.int32).T.copy()
        return _Matches(codes, -1, (len(words), len(words)), 4096, parts, numbers, row, role.astype(np.int8), number)


@dataclass
class _LoneWords(Tally):
    """How often each token is all that there is of a noun phrase, which is how nouns are told from other words."""

    roles: Array

    def count(self, codes: Array) -> Matrix:
        roles = self.roles[codes]
        opens = (roles >= Role.DETERMINER) & (roles <= Role.OF)
        closes = (roles < Role.HYPHEN) & (roles != Role.DETERMINER)
        alone = codes[1:-1][opens[:-2] & closes[2:] & (roles[1:-1] == Role.NOUN)]
        return sparse.csr_array(np.bincount(alone, minlength=self.shape[1])[None].astype(np.float64))


@dataclass
class _Matches(Tally):
    patterns: list[_Parts]
    numbers: dict[str, int]  # Of the words in the templates.
    rows: Array  # These three are by code.
    roles: Array
    cues: Array

    def matches(self, codes):
        roles, cues = self.roles[codes], self.cues[codes]
        wordings = list(dict.fromkeys(wording for pattern in self.patterns for wording in pattern.cue))
        finder = SequenceFinder(
            [[self.numbers[word] for word in wording] for wording in wordings], len(self.numbers) + 1
        )
        found = list(finder.occurrences(cues))
        if not found:
            return
        places, which = map(np.concatenate, zip(*found))
        lengths = np.array(list(map(len, wordings)))
        for pattern in self.patterns:
            own = np.array([wording in pattern.cue for wording in wordings])[which]
            left = read_heads(roles, places[own] - 1, pattern.left)
            right = read_heads(roles, places[own] + lengths[which[own]], pattern.right)
            whole = self._follows(cues, left[2], pattern.before, -1) & self._follows(cues, right[2], pattern.after, 1)
            yield pattern, left, right, whole

    def count(self, codes: Array) -> Matrix:
        codes = np.append(-1, codes)
        total: Matrix = sparse.csr_array(self.shape)
        for pattern, left, right, whole in self.matches(codes):
            sides = []
            for starts, heads, _ in (left, right):
                rows = self.rows[codes[heads]]
                kept = (rows >= 0) & np.repeat(whole, np.diff(starts))
                sides.append(
                    sparse.csr_array((kept * 1.0, np.maximum(rows, 0), starts), shape=(len(whole), self.shape[0]))
                )
            narrower, broader = sides if pattern.narrower_first else sides[::-1]
            total = add_counts(total, sparse.csr_array(narrower.T @ broader))
        return total

    def _follows(self, cues: Array, edges: Array, wordings: Wordings, step: int) -> Array:
        found = np.zeros(len(edges), bool)
        for wording in wordings:
            places = edges[:, None] + step * np.arange(len(wording))
            found |= (cues.take(places, mode="clip") == [self.numbers[word] for word in wording[::step]]).all(axis=1)
        return found

    def finish(self, counts: Matrix, words: Names, min_count: int) -> tuple[Matrix, Names]:
        counts.sum_duplicates()
        counts = keep_cells(counts, (counts.indices != per_cell(counts, np.arange(len(words)))) & (counts.data > 0))
        if not counts.nnz:
            warnings.warn("no pattern was found in the text, so every row is empty.", FeatureAlgWarning, stacklevel=4)
        return counts, words
