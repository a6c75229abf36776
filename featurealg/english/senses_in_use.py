"""Where everyday English parts from WordNet's senses."""

from featurealg.english.constructions import keyed, phrase_set

_NOUNS = keyed(
    {
        "woman": "lady",
        "man": "guy",
        "clothing": "clothes",
        "soft drink": "soda",
        "rubbish": "trash garbage litter",
        "location": "place",
        "toilet": "washroom restroom",
        "sea": "ocean",
        "child": "kid",
    }
)
_ADJECTIVES = keyed({"intelligent": "smart clever", "small": "little"})
#: A word and its part of speech, and another word that it is commonly used for.
SYNONYMS = {(word, "n"): key for word, key in _NOUNS.items()} | {(word, "a"): key for word, key in _ADJECTIVES.items()}
#: The same, and the kinds that WordNet does not give.
KINDS = SYNONYMS | {
    (word, "n"): kind
    for word, kind in keyed(
        {"child": "boy girl", "person": "human", "book": "novel", "flower": "rose", "cola": "coke"}
    ).items()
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
