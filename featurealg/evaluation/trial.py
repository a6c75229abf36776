"""A table of pairs made ready for scoring: mirrors, folds, observations, and shuffled controls."""

import dataclasses
import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from featurealg.algebra.space import Space
from featurealg.formats.pairs import PairTable, multiword_terms
from featurealg.phrases.lookup import Phrases, Text, find_phrases, phrase_vector
from featurealg.phrases.numbering import Pairs, number_pairs
from featurealg.runtime.blocks import Array
from featurealg.runtime.checks import check_choice
from featurealg.runtime.errors import FeatureAlgWarning, InputError, UnknownWordError

#: The shuffled controls are made from at most this many positives.
MAX_CONTROLS = 10_000


class Mirrors(NamedTuple):
    """The distinct pairs, whichever way round. Row r is `slots[r]`, and its mirror is `slots[r] ^ 1`."""

    lower: Array
    upper: Array
    slots: Array

    @classmethod
    def of(cls, left: Array, right: Array) -> "Mirrors":
        base = int(max(left.max(), right.max())) + 1
        keys = np.minimum(left, right).astype(np.int64) * base + np.maximum(left, right)
        distinct, number = np.unique(keys, return_inverse=True)
        return cls(distinct // base, distinct % base, 2 * number + (left > right))

    def mask(self, slots: Array) -> Array:
        """Return, for every slot, whether it is among `slots`."""
        chosen = np.zeros(2 * len(self.lower), bool)
        chosen[slots] = True
        return chosen

    def sides(self, slots: Array) -> tuple[Array, Array]:
        """Return the premises and hypotheses of some slots."""
        both = np.column_stack([self.lower, self.upper]).ravel()
        return both[slots], both[slots ^ 1]


class Trial:
    """What every system is tried on.

    Attributes
    ----------
    table : PairTable
        Its pairs are positions in `texts` or, if that is None, rows of the space.
    true, judged, tuning : array of bool
        The positives, the rows that are reported on, and those on which a threshold is chosen.
    observations : array of int
        Rows with the same number are resampled together. Only those of judged rows mean anything.
    shuffled : array of int
        The judged positives that have a control: their premise with another positive's hypothesis.
    needed : Pairs
        Each distinct pair that needs a score. `forward`, `backward`, `control` and `control_backward` are positions
        in it, for each row and for each control; a row that needs no score has the position past its end.
    """

    def __init__(self, space: Space, table: PairTable, composes: bool, reverse: bool, fold: str | None) -> None:
        self.texts, left, right = number_pairs(space, table.pairs)
        if not len(left):
            raise InputError(f"{table.source}: there are no pairs to evaluate.")
        self.table = dataclasses.replace(table, pairs=np.column_stack([left, right]))
        self.added = self.left_out = 0
        if is_bare := table.labels is None and table.grades is None:
            table.true_pairs()  # It refuses a column that may say which pairs are false.
        if reverse or is_bare:
            self.table = _with_reversed(self.table)
            self.added = len(self.table) - len(table)
        self.left, self.right = np.asarray(self.table.pairs).T.copy()
        self.mirrors = Mirrors.of(self.left, self.right)
        self.true = np.zeros(len(self.table), bool) if self.table.labels is None else self.table.labels
        self._choose_folds(fold)
        self._number_observations()
        if self.texts is None:
            self.phrases = Phrases(np.arange(len(space)), np.arange(len(space) + 1))
        else:
            self.phrases = self._find_phrases(space, self.texts, "add" if composes else None)
        self.known = (self.phrases.lengths[self.left] > 0) & (self.phrases.lengths[self.right] > 0)

    @property
    def is_text(self) -> bool:
        """Whether no side is a row number."""
        return self.texts is not None and all(isinstance(text, str) for text in self.texts)

    def text(self, number: int) -> Text:
        return int(number) if self.texts is None else self.texts[number]

    def place(self, rows: Array) -> str:
        """Return where some rows stand, for a message."""
        lines = np.flatnonzero(rows) + 1 if self.table.lines is None else self.table.lines[rows]
        noun, first, last = "pair" if self.table.lines is None else "line", lines.min(), lines.max()
        return f"{self.table.source}, " + (f"{noun} {first}" if first == last else f"{noun}s {first} to {last}")

    def texts_of(self, left: Array, right: Array) -> list[tuple[Text, Text]]:
        """Return numbered pairs as the user gave them."""
        return [(self.text(u), self.text(v)) for u, v in zip(left.tolist(), right.tolist(), strict=True)]

    def judged_pairs(self) -> list[tuple[Text, Text]]:
        return self.texts_of(self.left[self.judged], self.right[self.judged])

    def check_classes(self, rows: Array, which: str) -> None:
        """Raise unless some rows have both labels, or else grades that differ."""
        if self.table.labels is None:
            if np.ptp(np.asarray(self.table.grades, np.float64)[rows]) == 0:
                raise InputError(f"{self.place(rows)}: every score is the same, so there is no order to predict.")
            return
        labels = self.table.labels[rows]
        if labels.any() and not labels.all():
            return
        fold = "" if self.fold == "all" else f" in the {self.fold} fold"
        remedy = "Add pairs that entail."
        if labels.any():
            remedy = "Add negatives, or make them from the mirrors with --reverse (reverse=True)."
        if self.left_out:
            remedy = f"{self.left_out:,} more were left out, as a model was fitted on them. Judge it on new pairs."
        value = str(labels[0]).lower()
        raise InputError(f"{self.place(rows)}: one class only: every {which}{fold} is {value}. {remedy}")

    def why_unknown(self, space: Space, row: int, compose: object) -> str:
        """Return what keeps a row from having a score."""
        try:
            for side in (self.left, self.right):
                phrase_vector(space, self.text(side[row]), compose if callable(compose) else "add")
        except UnknownWordError as error:
            return str(error)
        pair = self.text(self.left[row]), self.text(self.right[row])
        return f"no score for the pair {pair!r}." + " To compose phrases, choose how." * (not self.known[row])

    def _find_phrases(self, space: Space, texts: Sequence[Text], compose: str | None) -> Phrases:
        try:
            return find_phrases(space, texts, compose, skip_unknown=True)
        except InputError:
            if compose is None and multiword_terms(self.texts_of(self.left, self.right), space).any():
                # Among pairs of words, "ice cream" is a word that the space lacks.
                terms = multiword_terms([(text, text) for text in texts], space, most=1)
                kept = ["" if is_term else text for text, is_term in zip(texts, terms, strict=True)]
                return find_phrases(space, kept, None, skip_unknown=True)
            for row, sides in enumerate(zip(self.left, self.right, strict=True)):
                try:
                    find_phrases(space, [texts[side] for side in sides], compose, skip_unknown=True)
                except InputError as error:
                    hint = " For whole sentences, choose the protocol 'sentences'." * (compose is None)
                    raise type(error)(f"{self.place(np.arange(len(self.table)) == row)}: {error}{hint}") from None
            raise

    def _choose_folds(self, fold: str | None) -> None:
        folds, everything = self.table.folds, np.ones(len(self.table), bool)
        names = [] if folds is None else sorted(map(str, set(folds.tolist())))
        self.fold = fold or ("test" if "test" in names else "all")
        check_choice("fold", self.fold, [*names, "all"])
        strays = sorted(set(names) - {"train", "val", "test", "trial"})  # The last is SICK's.
        if strays and not fold and self.fold == "test":
            rows = self.in_fold(strays[0])
            message = f"{self.place(rows)}: the fold {strays[0]!r} is not train, val or test, so it was left out."
            warnings.warn(message, FeatureAlgWarning, stacklevel=5)
        self.judged = everything if self.fold == "all" else self.in_fold(self.fold)
        self.tuning_fold = next((name for name in ("val", "train") if name in names and name != self.fold), None)
        self.tuning = ~everything if self.tuning_fold is None else self.in_fold(self.tuning_fold)

    def leave_out(self, seen: Array) -> None:
        """Judge none of these rows."""
        self.left_out += int(np.count_nonzero(seen & self.judged))
        self.judged = self.judged & ~seen
        self._number_observations()

    def in_fold(self, name: str) -> Array:
        folds = self.table.folds
        if folds is None:
            return np.zeros(len(self.table), bool)
        return np.asarray((folds if folds.dtype.kind in "OUT" else folds.astype(str)) == name)

    def _mirrors_however_typed(self) -> Mirrors:
        """Return the mirrors, with texts that differ only in case or spacing taken as one."""
        first: dict[str, int] = {}
        same = [first.setdefault(" ".join(str(text).lower().split()), at) for at, text in enumerate(self.texts or ())]
        return self.mirrors if len(first) == len(same) else Mirrors.of(*np.array(same)[[self.left, self.right]])

    def _number_observations(self) -> None:
        numbers = self._mirrors_however_typed().slots // 2
        if self.table.groups is not None:
            import pandas as pd

            groups = pd.factorize(self.table.groups, use_na_sentinel=False)[0] + len(self.mirrors.lower)
            links = sparse.coo_array((np.ones(len(numbers)), (numbers, groups)), shape=(groups.max() + 1,) * 2)
            numbers = connected_components(links, directed=False)[1][numbers]
        used = np.bincount(numbers[self.judged], minlength=numbers.max() + 1) > 0
        self.observations, self.observation_count = (np.cumsum(used) - 1)[numbers], int(used.sum())

    def counts(self) -> dict[str, int]:
        """Return the sizes and the faults of the data."""
        slots, mask = self.mirrors.slots, self.mirrors.mask
        return {
            "rows": len(slots),
            "added_reversed": self.added,
            "repeated": len(slots) - int(mask(slots).sum()),
            "conflicting": int((mask(slots[self.true]) & mask(slots[~self.true])).sum()),
            "left_out": self.left_out,
            "judged": int(self.judged.sum()),
            "positives": int((self.true & self.judged).sum()),
            "observations": self.observation_count,
            "also_in_tuning": int(mask(slots[self.tuning] // 2)[slots[self.judged & ~self.tuning] // 2].sum()),
        }

    def plan(self, forward: Array, backward: Array, controlled: Array, seed: int) -> None:
        """Settle which rows are scored as they stand, which as their mirrors, and which may have a control."""
        slots = self.mirrors.slots
        chosen = np.flatnonzero(self.mirrors.mask(np.append(slots[forward], slots[backward] ^ 1)))
        self.shuffled, others = self._shuffle(np.flatnonzero(controlled & self.known), seed)
        premises, hypotheses = self.mirrors.sides(chosen)
        # Each control stands next to its mirror, so that the two are composed once.
        controls = np.column_stack([self.left[self.shuffled], others])
        self.needed = Pairs(
            self.texts, np.append(premises, controls.ravel()), np.append(hypotheses, controls[:, ::-1].ravel())
        )
        positions = np.full(2 * len(self.mirrors.lower), len(self.needed.left))
        positions[chosen] = np.arange(len(chosen))
        self.forward, self.backward = positions[slots], positions[slots ^ 1]
        self.control = len(chosen) + 2 * np.arange(len(controls))
        self.control_backward = self.control + 1

    def _shuffle(self, rows: Array, seed: int) -> tuple[Array, Array]:
        """Return some positives, and for each another one's hypothesis, of as many words, that it does not entail."""
        rows = np.random.default_rng(seed).choice(rows, min(len(rows), MAX_CONTROLS), replace=False)
        lengths = self.phrases.lengths
        rows = rows[np.argsort(lengths[self.right[rows]], kind="stable")]
        premises, others = self.left[rows], np.roll(self.right[rows], 1)
        true = np.sort(self.left[self.true] * len(lengths) + self.right[self.true])
        keys = premises * len(lengths) + others
        listed = np.searchsorted(true, keys, "right") > np.searchsorted(true, keys)
        kept = (lengths[others] == lengths[self.right[rows]]) & (others != premises) & ~listed
        return rows[kept], others[kept]


def _with_reversed(table: PairTable) -> PairTable:
    """Add each positive's mirror as a negative, in the same fold, unless the table has that mirror already."""
    if table.grades is not None:
        raise InputError(
            f"{table.source}: reversed pairs would have no score. Drop the score column, or do not reverse."
        )
    pairs = np.asarray(table.pairs)
    labels = np.ones(len(table), bool) if table.labels is None else table.labels
    mirrors = Mirrors.of(*pairs.T)
    rows = np.flatnonzero(labels & ~mirrors.mask(mirrors.slots)[mirrors.slots ^ 1] & (pairs[:, 0] != pairs[:, 1]))
    longer = table.take(np.concatenate([np.arange(len(table)), rows]))
    added = np.arange(len(longer)) >= len(table)
    return dataclasses.replace(
        longer,
        pairs=np.concatenate([pairs, pairs[rows, ::-1]]),
        labels=np.append(labels, ~labels[rows]),
        converse=None if longer.converse is None else longer.converse | added,
        relations=None if longer.relations is None else np.where(added, "reversed", longer.relations),
    )
