"""Where everyday English parts from WordNet's senses."""

from featurealg.english.constructions import keyed, phrase_set

_NOUNS = keyed(
    {
        "woman": "lady",
        "man": "guy",
        "clothing": "clothes apparel",
        "soft drink": "soda",
        "rubbish": "trash garbage litter",
        "location": "place",
        "toilet": "washroom restroom",
        "sea": "ocean",
        "motorcycle": "motorbike",
        "photograph": "photo",
        "child": "kid",
        "person": "human",
    }
)
_ADJECTIVES = keyed({"intelligent": "smart clever", "small": "little"})
#: A word and its part of speech, and another word that it is commonly used for.
SYNONYMS = {(word, "n"): key for word, key in _NOUNS.items()} | {(word, "a"): key for word, key in _ADJECTIVES.items()}
#: The same, and the kinds that WordNet does not give.
KINDS = SYNONYMS | {
    (word, "n"): kind
    for word, kind in keyed(
        {
            "child": "boy girl",
            "book": "novel",
            "flower": "rose",
            "cola": "coke",
            "path": "trail",
            "shore": "beach",
        }
    ).items()
}
#: Everyday senses that WordNet files under another word, or counts as rare.
SENSES = {
    "human": "person.n.01",
    "human being": "person.n.01",
    "people": "person.n.01",
    "apparel": "clothing.n.01",
    "clothes": "clothing.n.01",
    "food": "food.n.02",
    "fruit": "edible_fruit.n.01",
    "drink": "beverage.n.01",
    "instrument": "musical_instrument.n.01",
    "place": "location.n.01",
}
#: Pairs that WordNet links by a sense which would mislead.
NOT_KINDS = frozenset(
    [("boy", "man"), ("girl", "woman"), ("man", "boy"), ("woman", "girl"), ("boy", "guy"), ("child", "baby")]
)
#: An adjective and a noun that name no such thing.
IDIOMS = phrase_set(
    "hot_dog red_herring red_tape black_hole cold_war white_elephant black_sheep dark_horse lame_duck black_market "
    "red_flag cold_foot hot_potato big_cheese loose_cannon wet_blanket cold_turkey sitting_duck rocking_horse"
)


def _pairs(text: str) -> frozenset[frozenset[str]]:
    return frozenset(frozenset(pair.split("/")) for pair in phrase_set(text))


OPPOSITE_PREPOSITIONS = _pairs(
    "in/outside in/out in/out_of into/out_of on/off onto/off up/down over/under above/below on/under with/without "
    "behind/in_front_of before/after toward/from for/against near/far_from"
)
#: Opposites that WordNet lacks, since it has no function words and files some pairs apart.
OPPOSITES = OPPOSITE_PREPOSITIONS | _pairs(
    "to/from into/out he/she him/her his/her all/none all/no some/none some/no everyone/nobody someone/nobody "
    "everything/nothing something/nothing always/never yes/no this/that here/there now/then happy/sad teach/learn "
    "cause/effect life/death profit/loss friend/enemy child/adult send/receive build/destroy create/destroy ask/answer"
)
#: A verb and a noun that are seldom meant literally together, whatever stands between them. WordNet has few of these.
SAYINGS = frozenset(
    tuple(saying.split("/"))
    for saying in phrase_set(
        "break/ice break/bank break/heart smell/rat spill/bean bite/bullet bite/dust bury/hatchet hit/sack "
        "hit/hay hit/roof hit/road hit/book pull/leg pull/plug pull/string throw/bus throw/towel drive/wall "
        "drive/bend skate/ice walk/eggshell beat/bush bark/tree let/cat face/music jump/gun "
        "jump/bandwagon jump/conclusion miss/boat rock/boat cut/corner cost/arm lose/head lose/mind lose/marble "
        "rain/cat steal/thunder steal/show call/shot pass/buck burn/bridge cry/wolf "
        "hold/horse hold/tongue lend/hand lend/ear keep/eye catch/eye add/insult go/banana "
        "sleep/fish push/daisy shoot/breeze chew/fat toe/line move/goalpost get/sack "
        "kill/time open/worm twist/arm eat/word eat/crow"
    )
)
