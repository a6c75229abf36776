"""Patterns such as "Y such as X" as a source of contexts: a word's features are its kinds."""

import itertools
import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from featurealg.algebra.canonical import Matrix, keep_cells, per_cell
from featurealg.algebra.labels import Names
from featurealg.corpus.accumulator import Tally, accumulate, add_counts
from featurealg.corpus.contexts import Contexts, Survey
from featurealg.corpus.noun_phrases import LONGEST_LIST, REACH, Lists, Slot, read_lists
from featurealg.corpus.reading import running_text
from featurealg.corpus.sequences import SequenceFinder
from featurealg.corpus.splitting import fold_case, is_word, split_lines_with_marks
from featurealg.corpus.templates import Form, Pattern, Side, Wordings, form_of
from featurealg.corpus.transcript import Transcript
from featurealg.english.roles import CLOSED_ROLES, Role, is_english, role_of
from featurealg.formats.files import PathLike
from featurealg.runtime.blocks import Array, Progress
from featurealg.runtime.errors import FeatureAlgWarning

#: Weights are multiples of this, so that their sums are exact in any order.
_GRAIN = 2.0**-24


class _Reading(NamedTuple):
    """What matching needs to know of a token or, as arrays, of every code."""

    row: Any  # -1 if it has none.
    role: Any
    cue: Any  # Its number among the templates' words, or 0.
    in_title: Any  # It has a capital that it usually lacks.


@dataclass(frozen=True)
class Patterns(Contexts):
    """A word's contexts are the words that patterns name as its kinds."""

    patterns: tuple[Pattern, ...]

    def remembered(self) -> dict[str, Any]:
        return {"contexts": "patterns", "patterns": tuple((p.template, float(p.weight)) for p in self.patterns)}

    def transcript(self, files: Sequence[PathLike]) -> Transcript:
        return Transcript(files, running_text, split_lines_with_marks)

    def survey(self, transcript: Transcript, threads: int, progress: Progress | None) -> Survey:
        uses = transcript.record(threads, progress)
        survey = Survey.of({token: times for token, times in uses.items() if is_word(token)}, self.spelling)
        plain = {True: Role.NOUN.value, False: Role.OTHER.value}
        roles = [CLOSED_ROLES.get(token.lower(), plain[token in survey.labels]) for token in uses]
        codes = dict(zip(uses, itertools.count()))
        lone = _LoneWords(codes, -1, (1, len(uses)), 2, np.array([*roles, Role.END], np.int8))
        alone = zip(uses, accumulate(transcript, lone, threads).toarray()[0].tolist(), strict=True)
        survey.notes = {"uses": Counter(uses), "alone": Counter({token: times for token, times in alone if times})}
        return survey

    def tally(self, survey: Survey, words: Names) -> Tally:
        forms = [(form_of(pattern), pattern.weight) for pattern in self.patterns]
        fixed = (word for form, _ in forms for wording in (*form.before, *form.cue, *form.after) for word in wording)
        cues = {word: number for number, word in enumerate(dict.fromkeys(fixed), 1)}
        uses, alone, rows = survey.notes["uses"], survey.notes["alone"], survey.rows(words)
        english = self.spelling.language == "en" if self.spelling.language else is_english(survey.frequency)
        readings: dict[tuple[int, int, int, bool], int] = {}
        codes = {}
        for token, times in uses.items():
            lower = fold_case(token)
            usual = lower if uses.get(lower, 0) >= times else token
            if token not in survey.labels:
                role = CLOSED_ROLES.get(token, Role.OTHER)
            else:  # A plural is a whole phrase, whatever its neighbors are.
                role = role_of(usual, uses[usual], alone.get(usual, 0)) if english else Role.PLURAL
            codes[token] = readings.setdefault(
                (rows.get(token, -1), role, cues.get(lower, 0), usual != token), len(readings)
            )
        row, role_by_code, cue, in_title = np.array([*readings, (-1, Role.END, -1, False)], np.int32).T.copy()
        by_code = _Reading(row, role_by_code.astype(np.int8), cue, in_title.astype(bool))
        return _Matches(codes, -1, (len(words), len(words)), 2 * REACH + 100, forms, cues, by_code)


@dataclass
class _LoneWords(Tally):
    """How often each token is all that there is of a noun phrase, which tells nouns from other words."""

    roles: Array

    def count(self, codes: Array) -> Matrix:
        roles = self.roles[codes]
        opens = (roles >= Role.DETERMINER.value) & (roles <= Role.OF.value)
        closes = (roles < Role.HYPHEN.value) & (roles != Role.DETERMINER.value)
        alone = codes[1:-1][opens[:-2] & closes[2:] & (roles[1:-1] == Role.NOUN.value)]
        return sparse.csr_array(np.bincount(alone, minlength=self.shape[1])[None].astype(np.float64))


@dataclass
class _Matches(Tally):
    forms: list[tuple[Form, float]]
    cues: dict[str, int]
    by_code: _Reading

    def count(self, codes: Array) -> Matrix:
        codes = np.concatenate([[-1], codes], dtype=np.int32)
        roles, cues = self.by_code.role[codes], self.by_code.cue[codes]
        wordings = list(dict.fromkeys(wording for form, _ in self.forms for wording in form.cue))
        finder = SequenceFinder([[self.cues[word] for word in wording] for wording in wordings], len(self.cues) + 1)
        found = list(finder.occurrences(cues))
        total: Matrix = sparse.csr_array(self.shape)
        if not found:
            return total
        starts, which = (np.concatenate(part) for part in zip(*found, strict=True))
        stops = starts + np.array(list(map(len, wordings)))[which]
        for form, weight in self.forms:
            own = np.flatnonzero(np.array(list(map(set(form.cue).__contains__, wordings)))[which])
            left = read_lists(roles, starts[own] - 1, _slot(form.left, -1))
            kept = (np.diff(left.starts) > 0) & self._bounded(cues, left.edges, form.before, -1)
            right = read_lists(roles, stops[own[kept]], _slot(form.right, 1))
            first = self._weighed(codes, roles, left, form.left)[kept]
            second = self._weighed(codes, roles, right, form.right)
            second.data *= per_cell(second, self._bounded(cues, right.edges, form.after, 1))
            pairs = sparse.csr_array(first.T @ second if form.left.narrower else second.T @ first)
            total = add_counts(total, pairs * (round(weight / _GRAIN) * _GRAIN))
        return total

    def _weighed(self, codes: Array, roles: Array, lists: Lists, side: Side) -> Matrix:
        """Return a row of heads for each match. Each reason to doubt a head halves its weight."""
        heads, sizes = lists.heads, np.diff(lists.starts)
        if side.narrower:
            modified = (roles[heads - 1] >= Role.NAME) & (roles[heads - 1] != Role.PLURAL)  # A sea lion is no lion.
            doubts = [
                modified | (roles[heads + 1] == Role.OF),
                self.by_code.in_title[codes[heads]] & (roles[heads - 1] != Role.END),
                np.repeat(roles[lists.edges] != Role.END, sizes) & side.subject,  # Definitions open their sentence.
            ]
        else:
            doubts = [np.arange(len(heads)) > np.repeat(lists.starts[:-1], sizes), roles[heads] == Role.KIND]
        rows = self.by_code.row[codes[heads]]
        weights = (rows >= 0) * 0.5 ** np.sum(doubts, axis=0)
        return sparse.csr_array((weights, np.maximum(rows, 0), lists.starts), shape=(len(sizes), self.shape[0]))

    def _bounded(self, cues: Array, edges: Array, wordings: Wordings, step: int) -> Array:
        """Return whether one of the wordings stands at each edge."""
        found = np.zeros(len(edges), bool)
        for wording in wordings:
            places = edges[:, None] + step * np.arange(len(wording))
            found |= (cues.take(places, mode="clip") == [self.cues[word] for word in wording[::step]]).all(axis=1)
        return found

    def finish(self, counts: Matrix, words: Names, min_count: int) -> tuple[Matrix, Names]:
        counts.sum_duplicates()
        counts = keep_cells(counts, (counts.indices != per_cell(counts, np.arange(len(words)))) & (counts.data > 0))
        if not counts.nnz:
            message = (
                f"no pattern links two words that occur {min_count} or more times, so every row is empty. "
                "Give more text, lower min_count, or give patterns in the text's language."
            )
            warnings.warn(message, FeatureAlgWarning, stacklevel=4)
        return counts, words


def _slot(side: Side, step: int) -> Slot:
    """In "fruit and animals such as dogs", only the phrase next to the cue is broader."""
    is_list = not side.subject and (side.narrower or step > 0)
    return Slot(step, LONGEST_LIST if is_list else 1, side.plural, side.subject)
