"""What the reasoner knows of English, as tables apart from the code that walks a tree."""

from typing import NamedTuple

from featurealg.sentences.tree import DOWN, FLAT, UP, Polarity


def words_of(text: str) -> frozenset[str]:
    return frozenset(word.replace("_", " ") for word in text.split())


def keys_of(groups: dict[str, str]) -> dict[str, str]:
    """Return the key of its group for each word. "_" stands for a space."""
    return {word: key for key, words in groups.items() for word in words_of(words)}


class Quantifier(NamedTuple):
    """How a determiner bears on its noun and on the rest of its clause."""

    noun: Polarity
    clause: Polarity
    #: The quantifiers that follow from it by logic.
    implies: frozenset[str] = frozenset()
    #: Those that follow too if there are such things, and they are the ones in view.
    suggests: frozenset[str] = frozenset()
    #: It is "not" and this quantifier, with `shift` added to its number.
    denies: str = ""
    shift: int = 0
    #: It is "not", this quantifier, and "not" again.
    dual: str = ""


QUANTIFIERS = {
    "some": Quantifier(UP, UP, suggests=words_of("the several")),
    "the": Quantifier(UP, UP, words_of("some that"), words_of("several")),
    "that": Quantifier(FLAT, UP, words_of("some the")),
    "several": Quantifier(UP, UP, words_of("some"), words_of("the many")),
    "many": Quantifier(UP, UP, words_of("some several"), words_of("the")),
    "count": Quantifier(UP, UP, words_of("some at_least"), words_of("the several")),
    "at least": Quantifier(UP, UP, words_of("some"), words_of("the several count")),
    "every": Quantifier(DOWN, UP, suggests=words_of("some the several many most almost_every"), dual="some"),
    "almost every": Quantifier(FLAT, UP, words_of("some most"), words_of("several many")),
    "most": Quantifier(FLAT, UP, words_of("some"), words_of("several many")),
    "both": Quantifier(FLAT, UP, words_of("some the"), words_of("every count")),
    "no": Quantifier(DOWN, DOWN, words_of("few"), denies="some"),
    "few": Quantifier(DOWN, DOWN, denies="many"),
    "at most": Quantifier(DOWN, DOWN, denies="at least", shift=1),
    "neither": Quantifier(FLAT, DOWN, suggests=words_of("no")),
    "exactly": Quantifier(FLAT, FLAT, words_of("some at_least at_most count")),
    "about": Quantifier(FLAT, FLAT, words_of("some")),
    "only": Quantifier(UP, DOWN, suggests=words_of("some the")),
}
#: How each is spelled. "#" is a number, and "of" or "of the" may follow.
DETERMINERS = keys_of(
    {
        "some": "a an some another any either a_bit_of a_single at_least_a at_least_some one",
        "the": "the this that these those",
        "several": "several a_few at_least_a_few various a_couple a_couple_of a_number_of multiple",
        "many": "many much a_lot_of lots_of plenty_of numerous a_great_deal_of",
        "count": "# the_# these_# those_#",
        "at least": "at_least_# no_less_than_# no_fewer_than_# not_less_than_# #_or_more more_than_# over_#",
        "every": "every each all all_the all_# every_single each_and_every each_one_of every_one_of",
        "almost every": "almost_every almost_all nearly_every nearly_all",
        "most": "most at_least_half more_than_half the_majority_of a_majority_of",
        "both": "both both_the",
        "no": "no none_of not_a_single not_one zero",
        "few": "few very_few almost_no hardly_any very_little",
        "at most": "at_most_# no_more_than_# not_more_than_# up_to_# #_or_fewer fewer_than_# less_than_#",
        "neither": "neither",
        "exactly": "exactly_# only_# just_# precisely_#",
        "about": "about_# around_# roughly_# approximately_# nearly_# almost_# half_of half_the",
        "only": "only only_the",
    }
)
#: What a spelling adds to its number: "more than 3" is "at least 4".
SHIFTS = {"more than #": 1, "over #": 1, "fewer than #": -1, "less than #": -1}
#: Spellings that are determiners only where the parser hangs their first word on the noun or its number.
DOUBTFUL = words_of("that this these those either neither both all each only much most about around over up just one")
_SMALL = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBERS = {
    **{word: at for at, word in enumerate(f"{_SMALL} eighteen nineteen".split(), 1)},
    **{word: 10 * at for at, word in enumerate(_TENS.split(), 2)},
}
MULTIPLES = {"dozen": 12, "hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9}

#: The nouns that lie above all of their sort, and the pronouns that are a quantifier and one of them.
PERSON, THING = "person", "thing"
PRONOUNS = {
    **{
        opening + ending: (quantifier, noun)
        for opening, quantifier in {"some": "some", "any": "some", "every": "every", "no": "no"}.items()
        for ending, noun in {"one": PERSON, "body": PERSON, "thing": THING}.items()
    },
    "none": ("no", THING),
}
#: As the subject of a plain statement these mean "every".
FREE_CHOICE = words_of("any anyone anybody anything")
PERSONAL = keys_of(
    {
        "i": "i me my",
        "you": "you your",
        "he": "he him his",
        "she": "she her",
        "it": "it its",
        "we": "we us our",
        "they": "they them their",
    }
)
PEOPLE = words_of("i you he she we")
RELATIVE_PRONOUNS = words_of("who whom which that whose")
#: Words that are followed by a finite verb of their own.
OPEN_CLAUSES = words_of("who whom which whose if unless because although whether")
UNCHANGED_IN_PLURAL = words_of("sheep fish deer police people cattle")
UNCHANGED_IN_PAST = words_of("hit put cut hurt shut set let read beat quit spread")
#: Adjectives that look like participles.
STATES = words_of(
    "interesting boring amazing exciting charming surprising annoying willing missing promising confusing"
)
#: Lemmas that a tagger does not give.
LEMMAS = keys_of({"not": "n't n’t nt", "will": "wo 'll ’ll", "can": "ca", "would": "'d ’d", "person": "people persons"})

NEGATIONS = keys_of(
    {"not": "not n't n’t nt no", "never": "never nowhere", "rarely": "rarely seldom hardly scarcely barely"}
)
WEAKER_NEGATIONS = {"never": words_of("not rarely")}
#: What they qualify need not be so. Other auxiliaries only carry tense, which is ignored.
MODALS = words_of("can could may might must should would ought will shall")
HEDGES = words_of(
    "allegedly supposedly reportedly purportedly apparently seemingly probably possibly maybe perhaps presumably "
    "hopefully likely almost nearly falsely wrongly mistakenly formerly potentially conceivably arguably ostensibly"
)
#: Words that add nothing to what must be true.
EXPLETIVES = words_of(
    "please ever even also too really actually indeed certainly definitely either yet just currently whatsoever "
    "anymore anyhow anyway"
)
#: Adjectives that are no intersection: a fake gun is not a gun, and an alleged thief need not be a thief.
PRIVATIVES = words_of(
    "fake false counterfeit former alleged supposed so-called purported putative would-be imaginary fictional "
    "fictitious pretend phony bogus mock toy ex future potential possible suspected artificial imitation forged "
    "virtual prospective aspiring mythical apparent presumed self-proclaimed pseudo faux sham accused wannabe "
    "probable nonexistent imagined reputed rumored simulated replica onetime erstwhile"
)
#: Those of them that take nothing away from their noun.
WIDENING = words_of("possible potential")
#: Adjectives that pick by rank, so that nothing about their noun can change.
RANKING = words_of("first second third last only")

#: Verbs and adjectives that reverse their complement, and those of them that reverse an object too.
REVERSE_OBJECT = words_of("lack absence avoid prevent forbid prohibit ban refuse deny doubt")
REVERSE_COMPLEMENT = REVERSE_OBJECT | words_of(
    "fail decline neglect forget refrain dispute impossible unable unlikely unwilling false untrue doubtful"
)
#: "Fails to bark" is "does not bark".
FAILURES = words_of("fail")
#: "It is false that" is "not", and "it is true that" is nothing.
TRUTH_VALUES = {"true": True, "case": True, "false": False, "untrue": False}
#: "Some dogs bark" and "some dogs do not bark" speak of different dogs.
PARTIAL = words_of("some many several")
#: Their complement is true, even when they are negated. With "to" it is not.
FACTIVES = words_of(
    "know realize realise regret remember forget notice discover learn recognize reveal aware glad sorry happy sad "
    "surprised understand find"
)
#: Their complement is true when they are. Under any other word, it is not asserted.
CONFIRMING = words_of("prove show confirm happen see true clear obvious evident fact admit confess acknowledge")
#: The same holds of these, but not before "that".
IMPLICATIVES = words_of(
    "manage begin start continue keep finish dare succeed force make cause help let watch hear go come sit stand get "
    "have enjoy spend walk run"
)
#: Nouns whose clause with "that" is only what someone says or thinks.
REPORTS = words_of(
    "rumor rumour claim belief idea report story hope fear theory suggestion possibility allegation lie myth"
)
#: What happens in one of these need not be so.
FANCIES = words_of("dream nightmare imagination fantasy daydream theory")
#: Nor need it in one of these, if the phrase opens its clause: "in the film, he dies", but not "he acts in a film".
FICTIONS = words_of("film movie novel story tale legend myth play book cartoon opinion view version")
#: Before their subject, these stand for "if": "had she left".
INVERTED = words_of("had should were")
#: Verbs whose object is real, and is their object still when a participle follows it: "saw a dog running".
MEETINGS = words_of("see watch hear find notice catch meet like love hate make")
#: With these, the object and its participle are only thought of: "imagined a dog running".
IMAGININGS = words_of("imagine picture envision visualize want wish expect")
#: Verbs that take their meaning from their object: "takes a walk".
LIGHT_VERBS = words_of("do make take have give perform go")
#: Verbs of which it does not follow that their subject is so.
SEEMING = words_of("seem appear sound")
#: Subject and object may change places.
SYMMETRIC = words_of("marry meet resemble equal date be")

#: How a preposition or conjunction bears on what it introduces. The rest are upward.
MARKERS = {
    "without": DOWN,
    "if": DOWN,
    "whenever": DOWN,
    "unless": UP,
    "instead of": DOWN,
    "but": DOWN,
    "except": FLAT,
    "whether": FLAT,
}
#: The clause that they hang on is not asserted.
CONDITIONS = words_of("if unless whenever whether provided providing assuming supposing in_case according_to")
#: The clause that they introduce is asserted.
ASSERTING = words_of("because since after before although though while whereas as when where so once by until with") | {
    ""
}
#: Spellings of several words, and synonyms, under one preposition.
PREPOSITIONS = keys_of(
    {
        "far from": "far_from far_away_from",
        "near": "near next_to close_to beside alongside",
        "in front of": "in_front_of",
        "on": "on_top_of upon atop",
        "in": "inside inside_of within in_the_middle_of",
        "outside": "outside_of",
        "out of": "out_of",
        "off": "off_of",
        "under": "beneath underneath below",
        "toward": "towards",
        "from": "away_from",
        "among": "amongst amid",
        "instead of": "instead_of rather_than",
        "except": "except_for apart_from",
        "because of": "because_of due_to",
        "according to": "according_to",
    }
)
#: Prepositions and particles that exclude one another.
OPPOSITE_MARKERS = frozenset(
    frozenset(pair.split("/"))
    for pairs in (
        "in/outside in/out in/out_of into/out_of on/off onto/off up/down over/under above/under on/under with/without",
        "behind/in_front_of before/after to/from toward/from into/from for/against indoors/outdoors inside/outside",
        "near/far_from",
    )
    for pair in words_of(pairs)
)
#: Prepositions that often stand for one another.
ALIKE_MARKERS = tuple(
    map(
        words_of,
        (
            "in on at into onto to",
            "in on through across along over down around",
            "near by at along",
            "from off out_of",
            "to toward at",
            "in with",
            "in among",
            "of in on from",
            "for to",
        ),
    )
)
#: Prepositions that say more than their key does.
WEAKER_MARKERS = keys_of({"near": "against in_front_of behind around"})
#: The marker of a noun that is another name for its head: "my neighbor, a pilot".
NAMELY = "namely"
#: Prepositions that a verb may take or leave before its object, as in "rides on a horse".
GOVERNED = words_of("on at with for up over in into through across to")
#: Prepositions of a place or a garment, which seldom does anything: "a man in a hat singing".
SETTINGS = words_of("in on at through over across")
#: Particles that say only that something is done in full.
COMPLETIVE = words_of("up out down")
#: Words that only name the respect in which their modifier holds: "of large size", "made of stone", "dyed red".
LIGHT = words_of(
    "size color colour age shape hair fur coat clothing make dye paint colored coloured cover full dress locate "
    "situate design suit"
)
POSSESSIVES = words_of("his her its their")
#: Who eats a bowl of rice eats rice.
PORTIONS = words_of("bowl pot cup glass plate bottle can jar bag box pile loaf chunk strip sheet stack lump handful")
#: Who stands on the edge of a cliff stands on a cliff.
PARTS = words_of("edge end top tip side corner middle center surface part")
#: "a group of dogs" is some dogs, and "a piece of bread" is some bread.
COLLECTIVES = words_of("group cluster bunch herd flock pack pair crowd team piece slice bit kind sort type set")
#: Verbs that a preposition can say: a man in a hat wears it.
SAID_BY_MARKER = {
    "wear": words_of("in with"),
    "dress": words_of("in"),
    "have": words_of("with of"),
    "hold": words_of("with"),
    "carry": words_of("with"),
    "use": words_of("with"),
    "ride": words_of("on"),
}
NEGATIVE = frozenset(NEGATIONS) | words_of("nobody nothing none neither nor few")
#: Words that a sentence and its denial need not share.
SCAFFOLDING = words_of("there is are do does a the some any no not n't") | {""}
#: Words that join one phrase to another.
JOINTS = frozenset(
    word
    for table in (MARKERS, CONDITIONS, ASSERTING, PREPOSITIONS, RELATIVE_PRONOUNS, *ALIKE_MARKERS, *OPPOSITE_MARKERS)
    for phrase in table
    for word in phrase.split()
) | words_of("and or nor 's about than like between during beyond past")
#: Words that shape a sentence, so that changing one is more than a change of vocabulary.
_OPERATORS = " ".join([*DETERMINERS, *PRONOUNS, *NEGATIVE, *MODALS, *REVERSE_COMPLEMENT])
GRAMMAR = (JOINTS | words_of(_OPERATORS) | words_of("is are was were be been being")) - words_of("a an")
