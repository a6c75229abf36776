"""Which assumptions the default mode makes about some premises and a hypothesis."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from featurealg.english import constructions, valency
from featurealg.english.tagging import category
from featurealg.logic.formulas import DOWN, UP
from featurealg.sentences.drafts import Assumption, Occasion, Settled, settle
from featurealg.sentences.judgment import CONTRADICTION
from featurealg.sentences.reading import Sentence

#: Of people, these have about one standard: a little girl is a little child.
_OF_AGE = constructions.phrase_set("young old little small")
#: With one of these, a noun is not the one that "the" alone would pick.
_CONTRASTING = valency.RANKING | constructions.phrase_set("other another old late")


class Policy:
    """Decides for a list of sentences, the last of which is the hypothesis, and for the label that is sought.

    With `is_pair`, the two sentences are all that is said, and so are taken to describe one scene.
    """

    def __init__(self, sentences: Sequence[Sentence], label: str, is_pair: bool, any_subject: bool = False) -> None:
        self._sentences, self._is_pair, self._denies = sentences, is_pair, label == CONTRADICTION
        self._any_subject = any_subject
        self._seen: Counter[Assumption] = Counter()
        self._asserted: set[Assumption] = set()
        self._nouns: dict[str, set[str]] = defaultdict(set)
        self._definites: list[dict[str, int]] = []
        for sentence in sentences:
            asked = sentence.strict.asked
            self._seen.update({assumption for assumption, _, _ in asked})
            self._asserted |= {assumption for assumption, polarity, _ in asked if polarity != DOWN}
            self._definites.append({a.about[0]: sign for a, sign, _ in asked if a.about and self._names_one(a)})
            for assumption, _, _ in asked:
                if assumption.occasion is Occasion.ONE_STANDARD:
                    self._nouns[assumption.about[0]].add(assumption.about[1])
        self._has_numbers = sum(any(token.quantity for token in each.tree.tokens) for each in sentences) > 1

    def _names_one(self, assumption: Assumption) -> bool:
        return assumption.occasion is Occasion.DEFINITE or (
            self._denies and assumption.occasion is Occasion.ONE_SUBJECT
        )

    def settled(self, at: int, without: Collection[Assumption] = ()) -> Settled:
        """Return the formula of one sentence, with each assumption that is made and is not in `without`."""
        sentence = self._sentences[at]

        def assumes(assumption: Assumption, polarity: int) -> bool:
            return assumption not in without and self._assumes(assumption, polarity, at)

        if not any(assumes(assumption, polarity) for assumption, polarity, _ in sentence.strict.asked):
            return sentence.strict
        return settle(sentence.draft, assumes, marks_definites=not self._denies)

    def _assumes(self, assumption: Assumption, polarity: int, at: int) -> bool:
        is_hypothesis = at == len(self._sentences) - 1
        is_given = polarity == UP and (self._denies or not is_hypothesis)
        match assumption.occasion:
            case Occasion.IF_DENIED:
                return polarity == DOWN and not (assumption in self._asserted and self._seen[assumption] > 1)
            case Occasion.EXACT:
                return is_given and self._has_numbers and (self._denies or not self._asks_if_exact())
            case Occasion.ONE_IS_A:
                return not self._has_numbers
            case Occasion.EXISTENCE:
                return is_given and self._may_exist(assumption, is_hypothesis)
            case Occasion.ONE_SUBJECT:
                return self._is_pair and self._denies and polarity == UP
            case Occasion.ANY_SUBJECT:
                return self._any_subject and polarity == UP
            case Occasion.ONE_STANDARD:
                return self._has_one_standard(assumption.about[0])
            case Occasion.DEFINITE:
                return self._is_pair and self._may_be_any(assumption, polarity, is_hypothesis)
        return True

    def _asks_if_exact(self) -> bool:
        """Return whether the hypothesis says just what would be assumed: "only two", where a premise has "two"."""
        *given, asked = ([token.quantity for token in each.tree.tokens if token.quantity] for each in self._sentences)
        counts = {
            quantity.number for found in given for quantity in found if quantity.sign == "=" and not quantity.unit
        }
        return any(quantity.sign in ("exactly", "<=") and quantity.number in counts for quantity in asked)

    def _may_exist(self, assumption: Assumption, is_hypothesis: bool) -> bool:
        hypothesis = self._sentences[-1]
        if self._denies and (self._is_pair or is_hypothesis):
            return True
        # "Unicorns have horns" does not show that there are unicorns, nor "whoever cheats fails" that someone cheats.
        tokens = hypothesis.tree.tokens
        says_more = any(
            (t.tag[0] == "V" and t.lemma not in ("be", "exist")) or t.relation in ("acomp", "relcl") for t in tokens
        )
        is_about_one = any(token.tag == "NNP" or token.word == "the" for token in tokens[:1])
        return (
            not assumption.about
            and not is_about_one
            and (says_more or (tokens[0].word != "there" and "exist" not in {t.lemma for t in tokens}))
        )

    def _has_one_standard(self, adjective: str) -> bool:
        nouns = self._nouns[adjective]
        if len(nouns) > 1:
            return adjective in _OF_AGE and all(category(noun) == "noun.person" for noun in nouns)
        # "Dumbo is a small elephant" does not say that he is small.
        trees = [sentence.tree for sentence in self._sentences]
        uses = [[t for t in tree.tokens if t.word == adjective] for tree in trees]
        is_of_kind = any(
            tree.tokens[t.head].relation in ("attr", "appos")
            for tree, found in zip(trees[:-1], uses, strict=False)
            for t in found
        )
        return not (is_of_kind and any(token.relation == "acomp" for token in uses[-1]))

    def _may_be_any(self, assumption: Assumption, polarity: int, is_hypothesis: bool) -> bool:
        name, determiner = assumption.about
        own, other = self._definites[is_hypothesis], self._definites[not is_hypothesis]
        if name in other or determiner == "same":
            return False
        if self._denies:
            return polarity == DOWN
        if polarity == DOWN:
            return is_hypothesis or any(sign == DOWN and each not in own for each, sign in other.items())
        # "The students who studied" are not "the students"; but "the poodle" may be "the dog".
        tree = self._sentences[0].tree
        contrasted = {tree.tokens[t.head].word for t in tree.tokens if t.word in _CONTRASTING and t.head >= 0}
        contrasted -= valency.PLAIN_PEOPLE if "old" in self._sentences[0].wording else set()
        is_another = not contrasted.isdisjoint(name[1:-1].split()) and _CONTRASTING.isdisjoint(name[1:-1].split())
        is_whole = determiner == "the" or (determiner == "the plural" and self._is_one_scene())
        return is_hypothesis and polarity == UP and is_whole and not is_another

    def _is_one_scene(self) -> bool:
        """After "two men are climbing", "the men" are those two; but not after "some men" or "men who are fit"."""
        trees = [sentence.tree for sentence in self._sentences]
        are_ongoing = all(
            any(tree.tokens[at].tag == "VBG" for at in (tree.roots[0], *tree.below(tree.roots[0], "auxpass")))
            for tree in trees
        )
        tokens = trees[0].tokens
        is_part = any(
            (t.relation in ("relcl", "acl", "prep", "amod") and tokens[t.head].tag == "NNS")
            or (t.relation in ("det", "predet") and t.word not in ("a", "the"))
            or (t.word == "of" and tokens[t.head].word not in valency.PORTIONS)
            or (t.tag == "NNS" and t.relation == "nsubj" and not trees[0].children[at])
            for at, t in enumerate(tokens)
        )
        return are_ongoing and not is_part
