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
#: Pairs that dictionaries link by a sense which would mislead.
NOT_KINDS = frozenset([("boy", "man"), ("hot-dog", "dog")])
#: An adjective and a noun that name no such thing. WordNet's own would include "white horse", which is a wave.
IDIOMS = words_of("hot_dog teddy_bear rocking_horse red_herring black_hole cold_war french_fry red_tape")
#: Words for people, which dictionaries file under animals.
HUMANS = words_of("human human_being mankind humankind")
#: An animal of one of these is no animal.
MATERIALS = words_of("stone marble bronze plastic wooden paper rubber wax clay porcelain chocolate stuff stuffed plush")
#: Endings that name who does a thing, or who rides or plays it: "surfer", "biker", "guitarist".
AGENT_ENDINGS = ("er", "or", "ist")
#: The verbs whose object can name their subject in that way.
PRACTICES = words_of("ride play")
