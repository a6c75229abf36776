"""What everyone knows of some everyday words, and WordNet does not say. `english.py` has the words of grammar."""

from featurealg.sentences.english import keys_of, words_of

#: Everyday senses that dictionaries file elsewhere: the words of each group also mean its key.
ALSO_MEANS = keys_of(
    {
        "woman": "lady",
        "man": "guy bloke",
        "mother": "mom mum",
        "father": "dad",
        "clothing": "clothes",
        "soft drink": "soda",
        "rubbish": "trash garbage litter",
        "photograph": "picture",
        "small": "little",
        "intelligent": "smart clever",
        "rabbit": "bunny",
        "motorcycle": "motorbike",
        "sea": "ocean",
        "talk": "speak chat",
        "location": "place",
        "policeman": "cop",
        "puppy": "pup",
        "toilet": "washroom restroom",
    }
)
#: Everyday kinds that dictionaries file elsewhere, as they do a rose under shrubs.
ALSO_KINDS = keys_of(
    {
        "flower": "rose tulip lily daffodil iris lilac violet carnation dandelion hyacinth crocus lotus",
        "hat": "cap beret beanie",
        "vehicle": "train bus subway",
        "cat": "kitten",
        "fruit": "tomato",
        "dish": "plate",
        "apartment": "condo condominium",
        "building": "shop store church",
        "shore": "beach",
        "grass": "lawn",
        "hill": "hillside",
        "person": "crowd",
        "put": "sprinkle pour",
        "clean": "polish scrub wipe rinse",
        "play": "strum",
    }
)
#: Pairs that dictionaries link by a sense which would mislead.
NOT_KINDS = frozenset([("boy", "man"), ("hot-dog", "dog")])
#: Words so near in meaning that speakers put one for another, though neither is strictly included.
NEAR_SYNONYMS = tuple(
    map(
        words_of,
        (
            "cut slice chop",
            "chop dice mince",
            "stir mix",
            "jump leap hop bounce skip",
            "hit strike knock",
            "hike trek",
            "look watch stare gaze",
            "shout yell scream",
            "guard defend protect",
            "beach shore seashore seaside",
            "rope cord",
            "path trail track",
            "trick stunt",
            "rock stone",
        ),
    )
)
#: An adjective and a noun that name no such thing. WordNet's own would include "white horse", which is a wave.
IDIOMS = words_of("hot_dog teddy_bear rocking_horse red_herring black_hole cold_war french_fry red_tape")
#: Words for people, which dictionaries file under animals.
HUMANS = words_of("human human_being mankind humankind")
#: An animal of one of these is no animal.
MATERIALS = words_of("stone marble bronze plastic wooden paper rubber wax clay porcelain chocolate stuff stuffed plush")
#: The adverb that is true of whatever happens in each of these places.
_OUTDOORS = "field garden yard backyard park beach street road forest lawn meadow grass snow desert mountain playground"
PLACES = {
    **dict.fromkeys(words_of("outdoors outside"), words_of(_OUTDOORS)),
    **dict.fromkeys(words_of("indoors inside"), words_of("room kitchen bedroom bathroom house office classroom gym")),
}
#: Endings that name who does a thing, or who rides or plays it: "surfer", "biker", "guitarist".
AGENT_ENDINGS = ("er", "or", "ist")
#: The verbs whose object can name their subject in that way.
PRACTICES = words_of("ride play")
