"""Learning entailment between words or phrases from labeled pairs."""

import dataclasses
import warnings
from typing import Any, NamedTuple, Self

import numpy as np

from featurealg.algebra.space import Space, check_space, fingerprint
from featurealg.entailer.added import Added, as_texts, check_added, match_added
from featurealg.entailer.blind_spots import ADVICE
from featurealg.entailer.calibration import (
    cross_fit_network,
    cross_fit_profile,
    deal_folds,
    fit_log_odds,
    held_out_scores,
)
from featurealg.entailer.evidence import Evidence, probability
from featurealg.entailer.judging import answers, pack_pairs, unpack_pairs
from featurealg.entailer.matches import Sides, match_scores, readable, score_layout
from featurealg.entailer.network import WordNetwork, reduce_words
from featurealg.entailer.reading import Unknown, check_labels, look_up
from featurealg.formats.archive import damage_reported, load_archive, save_archive
from featurealg.formats.files import PathLike
from featurealg.formats.pairs import PairTable
from featurealg.learning.classifiers import check_learner
from featurealg.learning.learners import fit_learner, takes_unlabeled
from featurealg.learning.models import Model, check_shapes, pack_model, unpack_model
from featurealg.phrases.lookup import Text
from featurealg.runtime.blocks import Array, slices, thread_count
from featurealg.runtime.checks import check_integer
from featurealg.runtime.errors import FeatureAlgWarning, InputError

_PROFILE, _NETWORK = "profile: learned", "kinds of word: learned"
_PAIRS_PER_BLOCK, _PROBES = 2**15, 32
#: The one score that is shown for each kind.
_SHOWN = (
    *(f"{measure}: forward word by word" for measure in ("weeds_prec", "clarke_de", "neg_skew", "apinc")),
    "cosine: symmetric word by word",
    "co-occurrence: mean",
    "generality: SLQS rise",
    "frequency: log rise",
    "size: features rise",
    "wording: extra words in the premise",
    _PROFILE,
    _NETWORK,
)


class Learned(NamedTuple):
    """The scores that follow the match scores: those that are themselves fitted, and those that a user added."""

    profile: Model
    network: WordNetwork | None
    added: Added = Added()

    @property
    def names(self) -> list[str]:
        return [_PROFILE, *([_NETWORK] if self.network else []), *self.added.names]

    def all_scores(self, space: Space, sides: Sides, threads: int | None) -> Array:
        """Return the match scores, and then these."""
        matches = match_scores(space, sides, threads)
        last = [*([self.network.score(sides)] if self.network else []), self.added.scores(space, sides, threads)]
        return np.column_stack([matches.scores, self.profile.decision_function(matches.profiles), *last])


class Fitted(NamedTuple):
    names: list[str]
    learned: Learned
    mean: Array
    spread: Array
    learner: Model
    log_odds: Model
    #: A few training pairs, by which `load` checks that added functions still give the same scores.
    probes: tuple[tuple[str, str], ...] = ()

    def decide(self, scores: Array) -> Array:
        X = (scores - self.mean) / self.spread
        return self.log_odds.decision_function(self.learner.decision_function(X)[:, None])


class Entailer:
    """Learn whether a word or phrase entails another, from many match scores and some labeled pairs.

    The scores are `weeds_prec`, `clarke_de`, `neg_skew` and `cosine` in both directions: word by word, under addition,
    under multiplication and in the frequent contexts. To these come `apinc` word by word; each word's size, generality
    and frequency, and its weight on the other as a context; the share of identical words, and which side is longer;
    and a learned direction among the 300 most frequent contexts, along which words get broader.

    Phrases need no `compose`. Those of one length are aligned by position; otherwise each word of the shorter takes
    the most similar word of the longer.

    Parameters
    ----------
    space : Space
    learner : str or scikit-learn classifier
        "logistic", "svm", "graph" or "summary", or any classifier, which is cloned. The names, `GraphRanker`,
        `SummaryRanker` and `LogisticRegression` can be saved. Only the graph and its summary use unlabeled pairs.
    dimensions : int, optional
        Add a score from a small network that reads the words' own vectors, reduced to this many dimensions, such as
        128. It learns which kinds of word entail which, and needs thousands of labeled pairs of single words.
    measures : list of str, Measure or function, optional
        More measures to learn from. Each is taken in both directions, word by word and under each of `operators`.
    operators : list of str, Operator or function, optional
        More ways to compose, as in `compose=`. Each must be able to compose every side that the entailer is given.
    threads : int, optional
        For the match scores. By default, every core.

    Examples
    --------
    >>> import featurealg as fa
    >>> pairs = [("dog", "animal"), ("oak", "tree"), ("violin", "instrument"), ("truck", "vehicle"), ("wheat", "crop")]
    >>> entailer = Entailer(fa.starter()).fit(pairs + [(v, u) for u, v in pairs], [True] * 5 + [False] * 5)
    >>> entailer.predict([("sword", "weapon"), ("weapon", "sword")]).tolist()
    [True, False]
    """

    #: What the last `fit` was given. It is saved too, so that evaluation can leave these pairs out.
    training_pairs: PairTable | None = None
    _added = Added()

    def __init__(
        self,
        space: Space,
        learner: Any = "logistic",
        *,
        dimensions: int | None = None,
        measures: Any = None,
        operators: Any = None,
        threads: int | None = None,
    ) -> None:
        check_learner(learner)
        thread_count(threads)
        self.space, self.learner, self.threads = check_space(space), learner, threads
        self.dimensions = None if dimensions is None else check_integer("dimensions", dimensions)
        self._added = check_added(measures, operators)
        self._fitted: Fitted | None = None

    def fit(self, pairs: Any, y: Any, unlabeled: Any = None, *, unknown: Unknown = "raise") -> Self:
        """Fit the learner, and calibrate it on held-out folds. The order of the pairs does not matter.

        Parameters
        ----------
        pairs, unlabeled : iterable of (premise, hypothesis), or array of shape (n, 2)
            As in `score_pairs`.
        y : array of shape (n,)
            Whether each premise entails its hypothesis: True and False, 1 and 0, or 1 and -1.
        unknown : {"raise", "nan"}
            With "nan", pairs with a word that has no vector are left out, and a warning counts them.
        """
        found = look_up(self.space, pairs, unknown)
        sides, known, labels = found.sides, found.known, check_labels(y, len(found.known))
        extra, extra_known, _ = look_up(self.space, [] if unlabeled is None else unlabeled, unknown)
        positive = labels[known]
        if left_out := np.count_nonzero(~known) + np.count_nonzero(~extra_known):
            message = f"{left_out:,} of {len(known) + len(extra_known):,} pairs have an unknown word, and are left out."
            warnings.warn(message, FeatureAlgWarning, stacklevel=2)
        if positive.all() or not positive.any():
            held = f"only one class ({positive[0]})" if len(positive) else "no labels"
            raise InputError(
                f"the pairs {'' if known.all() else 'with known words '}have {held}. Give some that entail and some "
                "that do not; reversed and shuffled pairs make good negatives."
            )
        left, right = _numbers_by_content(sides)
        order = np.lexsort((positive, right, left))
        # A pair and its reverse are one observation, so they share a fold.
        groups = np.unique(np.sort([left, right], axis=0), axis=1, return_inverse=True)[1].ravel()
        self._fitted = self._fit(sides.take(order), positive[order], deal_folds(groups, positive)[order], extra)
        self.training_pairs = PairTable(found.as_given(), labels)
        return self

    def _fit(self, sides: Sides, positive: Array, folds: Array, extra: Sides) -> Fitted:
        matches = match_scores(self.space, sides, self.threads)
        # The learner sees a fitted score as it will be on new pairs: from a fit on the other folds.
        profile, profile_scores = cross_fit_profile(matches.profiles, positive, folds)
        network, columns = None, [matches.scores, profile_scores]
        if self.dimensions is not None:
            network, network_scores = cross_fit_network(self._coordinates(self.dimensions), sides, positive, folds)
            columns.append(network_scores)
        learned = Learned(profile, network, self._added)
        X = np.column_stack([*columns, self._added.scores(self.space, sides, self.threads)])
        mean, spread = X.mean(axis=0), np.where(X.std(axis=0) > 1e-9, X.std(axis=0), 1)
        X, rest = (X - mean) / spread, None
        if len(extra.left) and takes_unlabeled(self.learner):
            blocks = (extra.take(block) for block in slices(len(extra.left), _PAIRS_PER_BLOCK))
            rest = (np.concatenate([learned.all_scores(self.space, b, self.threads) for b in blocks]) - mean) / spread

        def score_fold(train: Array, held: Array) -> Array:
            return fit_learner(self.learner, X[train], positive[train], rest).decision_function(X[held])

        learner, scores = fit_learner(self.learner, X, positive, rest), held_out_scores(score_fold, positive, folds)
        log_odds = fit_log_odds(learner.decision_function(X) if scores is None else scores, positive)
        texts, left, right = as_texts(self.space, sides.take(slice(None, None, len(positive) // _PROBES + 1)))
        probes = tuple((str(texts[u]), str(texts[v])) for u, v in zip(left, right, strict=True)) if texts else ()
        return Fitted([*matches.names, *learned.names], learned, mean, spread, learner, log_odds, probes)

    def _coordinates(self, dimensions: int) -> Array:
        return reduce_words(self.space, dimensions)

    def decision_function(self, pairs: Any, *, unknown: Unknown = "raise") -> Array:
        """Return the log-odds that each premise entails its hypothesis. `unknown` is as in `score_pairs`.

        A pair that turns on what a bag of words cannot see, such as a negation or a passive, gets NaN and a warning.
        """
        scores, reasons = self._judge(pairs, unknown)
        if len(unseen := np.flatnonzero(reasons)):
            message = f"the entailer abstains on {len(unseen):,} of {len(reasons):,} pairs. On the first, "
            warnings.warn(f"{message}{reasons[unseen[0]]}. {ADVICE}", FeatureAlgWarning, stacklevel=2)
        return scores

    def _judge(self, pairs: Any, unknown: str) -> tuple[Array, Array]:
        """Return each pair's log-odds, and why it abstains or None."""
        fitted, found = self._state(), look_up(self.space, pairs, unknown)
        reasons = found.blind_spots(self.space)
        judged = found.known & ~reasons.astype(bool)
        sides, places = found.sides.take(judged[found.known]), np.flatnonzero(judged)
        scores = np.full(len(judged), np.nan)
        for block in slices(len(places), _PAIRS_PER_BLOCK):
            values = fitted.learned.all_scores(self.space, sides.take(block), self.threads)
            scores[places[block]] = fitted.decide(values)
        return scores, reasons

    def predict_proba(self, pairs: Any, *, unknown: Unknown = "raise") -> Array:
        """Return an array of shape (n, 2): the probabilities of no entailment and of entailment.

        They hold for pairs like the training pairs, with the same share of positives.
        """
        scores = self.decision_function(pairs, unknown=unknown)
        return probability(np.column_stack([-scores, scores]))

    def predict(self, pairs: Any, *, abstain: Any = "raise", unknown: Unknown = "raise") -> Array:
        """Return whether each entailment is likelier than not.

        A pair on which the entailer abstains is an error, unless `abstain` gives a value for it, such as None. With
        `unknown="nan"`, it abstains on unknown words too.
        """
        scores, reasons = self._judge(pairs, unknown)
        return answers(scores, abstain, lambda at: reasons[at] or "a word is unknown")

    def explain(self, premise: Text, hypothesis: Text) -> list[Evidence]:
        """Return what each kind of score did for a pair, the largest effect first.

        With a linear learner, the effects add up to the pair's log-odds less those of an average pair.
        """
        return self._weigh(premise, hypothesis)[0][1]

    def _weigh(self, premise: Text, hypothesis: Text) -> list[tuple[float, list[Evidence]]]:
        """Return the log-odds and the evidence of a pair, and of its reverse."""
        fitted, sides = self._state(), look_up(self.space, [(premise, hypothesis), (hypothesis, premise)]).sides
        values, added = fitted.learned.all_scores(self.space, sides, 1), fitted.learned.added.shown
        shown = [name for name in (*_SHOWN, *added) if name in fitted.names]

        def read(name: str, score: float) -> float:
            return float(np.sinh(score)) if name in added else readable(name, score)

        kinds = np.array([name.partition(":")[0] for name in fitted.names])
        kept = np.array([kinds != "", *(kinds != name.partition(":")[0] for name in shown)])
        weighed = []
        for own, other in zip(values, values[::-1], strict=True):
            whole, *without = fitted.decide(np.where(kept, own, fitted.mean)).tolist()
            evidence = [
                Evidence(str(kinds[at]), read(name, own[at]), read(name, other[at]), whole - rest)
                for name, at, rest in zip(shown, map(fitted.names.index, shown), without, strict=True)
            ]
            weighed.append((whole, sorted(evidence, key=lambda item: -abs(item.effect))))
        return weighed

    def _main_scores(self, rows: Array) -> Array:
        """Return the log-odds of pairs of rows, and then the score that is shown of each kind."""
        fitted = self._state()
        values = fitted.learned.all_scores(self.space, look_up(self.space, rows).sides, 1)
        return np.column_stack([fitted.decide(values), values[:, [fitted.names.index(name) for name in _SHOWN]]])

    def save(self, path: PathLike) -> None:
        """Write the fitted entailer as an `.npz`, without pickle.

        It holds the training pairs, and the space's fingerprint. Give your own measures and operators to `load`.
        """
        fitted = self._state()
        learner = self.learner if isinstance(self.learner, str) else None
        header: dict[str, Any] = {"space": fingerprint(self.space), "shape": self.space.shape}
        header |= {"learner_name": learner, "scores": fitted.names}
        arrays = {"mean": fitted.mean, "spread": fitted.spread}
        models = {"profile": fitted.learned.profile, "learner": fitted.learner, "log_odds": fitted.log_odds}
        for part, model in models.items():
            header[part], packed = pack_model(model, part)
            arrays |= packed
        if self._added.names:
            header |= {"added": self._added.header(), "probes": fitted.probes}
            arrays["probes"] = self._probe(fitted.probes)
        if network := fitted.learned.network:
            arrays |= {f"network.{name}": array for name, array in vars(network).items()}
        texts, pairs = pack_pairs(self.training_pairs)
        save_archive(path, "entailer", header | texts, arrays | pairs, compress=True)

    @classmethod
    def load(cls, path: PathLike, space: Space, *, measures: Any = None, operators: Any = None) -> Self:
        """Read a saved entailer. `space` must have the words and weights of the one that it was fitted on.

        `measures` and `operators` are your own that it was fitted with. They must give the scores that they gave then.
        """
        return cls(space, measures=measures, operators=operators)._restore(path, *load_archive(path, "entailer"))

    def _probe(self, pairs: Any) -> Array:
        return self._added.scores(self.space, look_up(self.space, pairs).sides, 1)

    def _restore(self, path: PathLike, header: dict[str, Any], arrays: dict[str, Array]) -> Self:
        with damage_reported(path):
            same, names = header["space"] == fingerprint(self.space), list(header["scores"])
            matched = names[: names.index(_PROFILE)]
        layout = score_layout(self.space) if same else None
        if layout is None or layout.names != matched:
            cause = "words, features or weights" if layout is None else "corpus statistics, which only .npz keeps,"
            raise InputError(
                f"{path} was fitted on another space: the {cause} differ. Give that space, or fit again on this one."
            )
        with damage_reported(path):
            self._added = match_added(path, header.get("added", {}), self._added)
            probes = tuple((u, v) for u, v in header.get("probes", ()))
            expected = arrays["probes"] if probes else None
        if expected is not None and not np.allclose(self._probe(probes), expected, rtol=1e-6, atol=1e-9):
            raise InputError(f"{path} was fitted with other functions of these names. Give those, or fit again.")
        with damage_reported(path):
            mean, spread, network = arrays["mean"], arrays["spread"], None
            if _NETWORK in names:
                network = WordNetwork(*(arrays[f"network.{part.name}"] for part in dataclasses.fields(WordNetwork)))
                self.dimensions = network.coordinates.shape[1]
                check_shapes((network.coordinates, (len(self.space), self.dimensions)))
            learned = Learned(unpack_model(header["profile"], arrays, layout.profiles.shape[1]), network, self._added)
            check_shapes((mean, (len(names),)), (spread, (len(names),)))
            if names != [*layout.names, *learned.names] or not spread.all():
                raise ValueError("its scores are out of order, or have no spread")
            learner = unpack_model(header["learner"], arrays, len(names))
            log_odds = unpack_model(header["log_odds"], arrays, 1)
            self._fitted = Fitted(names, learned, mean, spread, learner, log_odds, probes)
            self.learner = header["learner_name"] or self.learner
            self.training_pairs = unpack_pairs(header, arrays)
        return self

    def __repr__(self) -> str:
        return f"<Entailer, {'fitted' if self._fitted else 'not fitted'}, on {len(self.space):,} words>"

    def _state(self) -> Fitted:
        if self._fitted is None:
            raise InputError("this Entailer is not fitted. Call fit(pairs, y) first, or use Entailer.load.")
        return self._fitted


# Ways in for the command line and the benchmarks. They are not methods, so that they stay out of the public class.
judge_pairs, main_scores = Entailer._judge, Entailer._main_scores


def _numbers_by_content(sides: Sides) -> tuple[Array, Array]:
    """Number each side by its words, whatever its spelling or its place in the list."""
    used, places = np.unique(np.concatenate([sides.left, sides.right]), return_inverse=True)
    rows, starts = sides.phrases
    contents = [tuple(rows[starts[at] : starts[at + 1]].tolist()) for at in used]
    numbers = {content: number for number, content in enumerate(sorted(set(contents)))}
    left, right = np.split(np.array([numbers[content] for content in contents])[places], 2)
    return left, right
