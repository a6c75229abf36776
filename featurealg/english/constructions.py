"""The function words that parsing and reading recognize, by what they do. "_" stands for a space.

A function word that is listed in no class here is never read, so its clause is kept word for word.
"""

from featurealg.english import words


def phrase_set(text: str) -> frozenset[str]:
    return frozenset(phrase.replace("_", " ") for phrase in text.split())


def keyed(groups: dict[str, str]) -> dict[str, str]:
    """Return the key of its group for each phrase."""
    return {phrase: key for key, phrases in groups.items() for phrase in phrase_set(phrases)}


#: What each determiner says.
DETERMINERS = keyed(
    {
        "a": "a a_single another",
        "some": "some some_of a_bit_of at_least_a at_least_some",
        "any": "any any_of",
        "the": "the this that these those",
        "every": "every each all all_of each_of every_single every_one_of each_one_of",
        "both": "both both_of",
        "no": "no none_of neither neither_of",
        "several": "several several_of a_few a_few_of at_least_a_few a_couple_of a_number_of various multiple",
        "many": "many many_of a_lot_of lots_of plenty_of numerous much",
        "few": "few few_of very_few very_few_of hardly_any almost_no",
        "most": "most most_of the_majority_of a_majority_of",
        "almost every": "almost_every almost_all nearly_every nearly_all almost_all_of nearly_all_of",
    }
)
#: The determiner and noun of each pronoun that holds both.
INDEFINITES = {
    opening + ending: (determiner, noun)
    for opening, determiner in {"some": "some", "any": "any", "every": "every", "no": "no"}.items()
    for ending, noun in {"one": "person", "body": "person", "thing": "thing"}.items()
} | {"whoever": ("every", "person"), "whatever": ("every", "thing")}
PERSONAL = keyed(
    {
        "I": "i me my",
        "you": "you your",
        "he": "he him his",
        "she": "she her",
        "it": "it its",
        "we": "we us our",
        "they": "they them their",
    }
)
THIRD_PERSON = phrase_set("he she it they")
#: The forms of those that can stand for something said before.
POINTING = frozenset(word for word, person in PERSONAL.items() if person in THIRD_PERSON)
RELATIVES = phrase_set("who whom which that")
CONNECTIVES = keyed({"and": "and but yet as_well_as", "or": "or and/or", "nor": "nor"})

#: Each way to open a subordinate clause.
SUBORDINATORS = keyed(
    {
        "if": "if whenever provided_that providing_that as_long_as so_long_as",
        "when": "when once",
        "unless": "unless",
        "only if": "only_if only_when",
        "iff": "if_and_only_if",
        "although": "although though even_though whereas",
        "because": "because since",
        "while": "while as",
        "after": "after",
        "before": "before",
    }
)
#: Prepositions of place, path, time and company, under one spelling. They say more of an event, and no less.
CIRCUMSTANCES = {
    **{
        word: word
        for word in phrase_set(
            "in on at near under over above below behind between among through across along around into onto from "
            "to toward off up down past outside during after before with by in_front_of out_of out far_from"
        )
    },
    **keyed(
        {
            "near": "next_to close_to beside alongside nearby",
            "on": "on_top_of upon atop",
            "in": "inside inside_of within",
            "outside": "outside_of",
            "off": "off_of",
            "under": "beneath underneath",
            "toward": "towards",
            "from": "away_from",
            "among": "amongst amid",
            "before": "prior_to",
        }
    ),
}
PLACES = phrase_set("in on at near under behind between outside in_front_of")
#: These may complete their verb, so that it means something else without them.
COMPLEMENT_PREPOSITIONS = phrase_set("of for about against as like per via since until throughout beyond without")
PREPOSITIONS = frozenset(CIRCUMSTANCES) | COMPLEMENT_PREPOSITIONS
#: These say how a thing stands, with no noun after them: "the light is on".
STATES = phrase_set("on off")
PARTICLES = phrase_set("up down out off on in away back over around behind")

#: Adverbs that change nothing in what must be true.
EXPLETIVES = phrase_set("please ever even also really actually indeed certainly definitely at_all whatsoever of_course")
#: What follows from a clause is as likely as that clause, and as much alleged.
OF_LIKELIHOOD = phrase_set("probably perhaps maybe possibly presumably allegedly supposedly reportedly apparently")
DENIALS = phrase_set("not never no_longer")
RARELY = phrase_set("rarely seldom hardly_ever hardly")
INTENSIFIERS = phrase_set("very extremely highly completely totally entirely perfectly absolutely utterly")
#: These raise a degree too, but not of every adjective: who is seriously rich is rich, unless it is said in jest.
HIGH_DEGREES = phrase_set("seriously deeply terribly particularly especially severely truly incredibly")
FREQUENCIES = phrase_set("always often frequently regularly constantly")
#: Adverbs of place and time, and those of manner that do not end in "-ly" or that may stand before their verb.
CIRCUMSTANTIAL_ADVERBS = phrase_set(
    "here there outside inside outdoors indoors upstairs downstairs abroad overseas nearby home downtown underwater "
    "uphill downhill overhead aloud alone together barefoot forward backward backwards sideways north south east west "
    "today yesterday tonight tomorrow now currently already recently soon early late again later earlier overnight "
    "immediately suddenly finally eventually still anywhere somewhere anymore yet before everyday well fast hard high "
    "low straight quickly slowly loudly quietly carefully carelessly gently happily sadly angrily eagerly calmly "
    "politely rudely secretly silently swiftly rapidly easily safely securely automatically manually successfully "
    "deliberately accidentally patiently proudly bravely firmly promptly correctly "
    "gradually steadily abruptly briefly repeatedly softly tightly warmly fiercely violently passionately nervously "
    "anxiously cheerfully gracefully hastily hurriedly cautiously thoroughly neatly boldly kindly willingly reluctantly"
)
#: These describe the subject even of a passive: who is willingly examined is the one who is willing.
OF_THE_SUBJECT = phrase_set("willingly unwillingly reluctantly voluntarily gladly happily eagerly patiently")
#: Adverbs in "-ly" that limit or hedge what they follow, and so are not of manner.
LIMITING_ADVERBS = (
    words.HEDGES
    | words.NEAR_NEGATIONS
    | phrase_set(
        "only merely solely exclusively partly partially mostly mainly largely chiefly primarily generally usually "
        "normally typically occasionally initially originally previously temporarily conditionally provisionally "
        "tentatively officially unofficially technically formally figuratively metaphorically symbolically "
        "fictionally mentally spiritually ideally hopefully likely unlikely unsuccessfully vainly fruitlessly "
        "incompletely insufficiently inadequately minimally marginally slightly approximately roughly exactly "
        "necessarily respectively alternatively optionally preferably relatively comparatively fairly "
        "jokingly ironically erroneously incorrectly evidently plausibly notionally putatively basically essentially"
    )
)

#: Several words that act as one. Those that are in no class above are joined so that no part is read by itself.
UNITS = frozenset(
    phrase
    for table in (DETERMINERS, SUBORDINATORS, PREPOSITIONS, EXPLETIVES, RARELY)
    for phrase in table
    if " " in phrase
) | phrase_set(
    "no_one as_if as_though even_if even_when rather_than instead_of according_to because_of due_to in_case "
    "in_case_of in_the_event_of no_longer each_other one_another as_well_as as_well other_than such_as so_that "
    "in_order_to apart_from except_for in_spite_of in_place_of on_behalf_of in_lieu_of in_terms_of "
    "at_least at_most at_best at_worst at_first by_no_means in_no_way not_only nothing_but anything_but all_but "
    "on_condition_that on_the_verge_of on_the_point_of on_the_brink_of in_vain sort_of_a or_so or_else a_lot"
)
LONGEST_UNIT = max(phrase.count(" ") + 1 for phrase in UNITS)
#: Words that are no noun, adjective or verb here, whatever a dictionary says.
RESERVED = (
    (words.FUNCTION_WORDS - phrase_set("like"))
    | UNITS
    | {*DETERMINERS, *INDEFINITES, *PERSONAL, *CONNECTIVES, *SUBORDINATORS}
    | (PREPOSITIONS - phrase_set("like"))
    | EXPLETIVES
    | phrase_set(
        "until only just too enough quite rather such more else however otherwise therefore thus hence instead minus "
        "plus versus vs till lest unlike barring excluding regarding concerning assuming supposing ought whoever "
        "whatever whichever wherever yes etc mine yours hers ours theirs 's half twice"
    )
)
