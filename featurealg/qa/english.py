"""The closed classes of English words that the rules of `qa` name."""


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


WH_WORDS = words("who whom whose what which when where why how")
IMPERATIVES = words("name list give tell define describe identify")
BE = words("be is are was were am been being 's 're")
DO = words("do does did")
HAVE = words("have has had")
MODALS = words("can could may might must shall should will would")
AUXILIARIES = BE | DO | HAVE | MODALS
DETERMINERS = words("a an the this that these those some any each every its his her their our your my another")
PREPOSITIONS = words(
    "of in on at to for from by with about as into onto over under between among through during before after "
    "since until against near within without across around behind above below per upon than like off out up down"
)
PRONOUNS = words("i me you he him she it we us they them there")
CONJUNCTIONS = words("and or but if because while so not n't also then")
ADVERBS = words("ever once first now most best still often never not also")
FUNCTION_WORDS = WH_WORDS | AUXILIARIES | DETERMINERS | PREPOSITIONS | PRONOUNS | CONJUNCTIONS
#: In "what kind of animal", the noun that matters comes after these.
EMPTY_NOUNS = words("name names kind kinds type types sort sorts form brand breed species variety one part style")
