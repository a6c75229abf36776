"""The classes of English words that rules name. All are in lowercase.

Stored answer rankers were fitted on features that these classes define, down to `COMMON_FUNCTION_WORDS`: a change
to one of those needs a new format version.
"""

import re


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


WH_WORDS = word_set("who whom whose what which when where why how")
BE = word_set("be is are was were am been being 's 're")
DO = word_set("do does did")
HAVE = word_set("have has had")
MODALS = word_set("can could may might must shall should will would")
AUXILIARIES = BE | DO | HAVE | MODALS
ARTICLES = word_set("a an the")
DEMONSTRATIVES = word_set("this that these those")
POSSESSIVES = word_set("its his her their our your my")
DETERMINERS = ARTICLES | DEMONSTRATIVES | POSSESSIVES | word_set("some any each every another")
COMMON_PREPOSITIONS = word_set(
    "of in on at to for from by with about as into onto over under between among through during before after "
    "since until against near within without across around behind above below per upon than like off out up down"
)
PRONOUNS = word_set("i me you he him she it we us they them there")
#: The verbs that can open a question, and the adverbs that can follow its wh-word.
IMPERATIVES = word_set("name list give tell define describe identify")
QUESTION_ADVERBS = word_set("ever once first now most best still often never not also")
#: In "what kind of animal", the noun that matters comes after these.
EMPTY_NOUNS = word_set("name names kind kinds type types sort sorts form brand breed species variety one part style")
#: The commonest words that carry no topic.
COMMON_FUNCTION_WORDS = (
    WH_WORDS
    | AUXILIARIES
    | DETERMINERS
    | COMMON_PREPOSITIONS
    | PRONOUNS
    | word_set("and or but if because while so not n't also then")
)

PREPOSITIONS = COMMON_PREPOSITIONS | word_set(
    "along amongst beneath beside between beyond despite except including inside outside throughout toward towards via"
)
CONJUNCTIONS = word_set("and or but nor so yet if unless whether because although though while whereas since until")
REFLEXIVES = word_set("myself yourself himself herself itself ourselves themselves")
RECIPROCALS = frozenset({"each other", "one another"})
INDEFINITE_PRONOUNS = word_set(
    "someone somebody something anyone anybody anything everyone everybody everything nobody nothing none"
)
QUANTIFIERS = word_set(
    "all every each any some no both either neither most many much several few fewer fewest less least various numerous"
)
#: Contractions in "n't" are negations too.
NEGATIONS = word_set("not no never none nobody nothing nowhere neither nor without cannot")
NEAR_NEGATIONS = word_set("hardly scarcely barely rarely seldom")
DISJUNCTIONS = word_set("or either")
#: Words of quantity under which a broader word need not follow.
NOT_UPWARD = word_set(
    "all every each any most few fewer fewest only both exactly everyone everybody everything anyone anybody anything "
    "less least except"
)
#: Words that set what follows apart from the main claim: "the owner of a dog barks" does not say that a dog does.
LINKS = word_set("that which who whom whose of by with near behind beside from to for about against than before after")
REMOTE_MODALS = word_set("might could would")
GET = word_set("get gets got")
SUBJECT_PRONOUNS = word_set("i you he she it we they")
CONDITIONALS = word_set("if unless whether whenever")
FUNCTION_WORDS = (
    COMMON_FUNCTION_WORDS
    | PREPOSITIONS
    | CONJUNCTIONS
    | REFLEXIVES
    | INDEFINITE_PRONOUNS
    | QUANTIFIERS
    | NEGATIONS
    | CONDITIONALS
)

#: Adverbs after which what is said need not hold.
HEDGES = word_set(
    "perhaps maybe possibly probably presumably allegedly supposedly reportedly purportedly reputedly apparently "
    "seemingly ostensibly arguably conceivably potentially hypothetically theoretically nominally almost nearly "
    "virtually practically falsely wrongly mistakenly formerly"
)
#: Verbs that do not vouch for what follows them.
NON_FACTIVE_VERBS = word_set(
    "deny doubt refuse fail pretend claim say believe think suppose imagine dream hope wish want try attempt plan "
    "intend promise expect suspect fear allege assume seem appear forget avoid prevent forbid prohibit stop lack "
    "decline neglect hesitate threaten suggest"
)

#: Modifiers that deny their noun: a fake gun is no gun.
PRIVATIVE = word_set(
    "fake false counterfeit forged phony phoney bogus sham spurious fraudulent mock faux pseudo quasi ersatz imitation "
    "artificial synthetic simulated virtual pretend pretended make-believe feigned faked fabricated toy model dummy "
    "replica decoy prop cartoon animated plush inflatable origami lego imaginary imagined fictional fictitious fictive "
    "mythical mythological illusory hallucinated phantom nonexistent non-existent impossible unreal "
    "non anti counter substitute surrogate honorary figurative metaphorical proverbial lookalike knockoff "
    "failed aborted abortive averted avoided prevented canceled cancelled missed attempted near almost half semi "
    "vice deputy mistaken erroneous"
)
#: Modifiers that leave it open: an alleged thief may be no thief.
MODAL_MODIFIERS = word_set(
    "alleged supposed so-called purported putative reputed rumored rumoured reported presumed presumptive assumed "
    "suspected accused claimed professed self-proclaimed self-styled self-described self-appointed ostensible apparent "
    "seeming perceived nominal titular possible potential probable likely unlikely improbable plausible conceivable "
    "hypothetical hypothesized theoretical conjectured speculative notional arguable debatable disputed doubtful "
    "dubious questionable uncertain unconfirmed unproven unverified would-be wannabe aspiring prospective hopeful "
    "candidate intended planned proposed projected predicted forecast expected anticipated promised threatened "
    "scheduled pending tentative provisional acting legendary fabled"
)
#: Modifiers that put it at another time: a former senator is no senator now.
TEMPORAL_MODIFIERS = word_set(
    "former ex onetime one-time erstwhile sometime quondam past previous prior retired deposed ousted dethroned "
    "defrocked disbarred lapsed defunct emeritus future eventual upcoming forthcoming impending imminent incoming "
    "soon-to-be to-be elect designate budding trainee apprentice"
)
#: All the modifiers that cannot be dropped.
NON_SUBSECTIVE = PRIVATIVE | MODAL_MODIFIERS | TEMPORAL_MODIFIERS
#: Those that can never be dropped. The others have harmless uses too: an artificial satellite is a satellite.
NEVER_SUBSECTIVE = NON_SUBSECTIVE & word_set(
    "fake false counterfeit forged phony phoney bogus sham mock faux pseudo ersatz imitation pretend make-believe toy "
    "dummy replica imaginary fictional fictitious nonexistent non-existent alleged supposed so-called purported "
    "putative suspected self-proclaimed self-styled would-be wannabe aspiring prospective former ex onetime erstwhile"
)
#: What likenesses are made of: a stone lion is no lion, though a stone wall is a wall.
MATERIALS = word_set(
    "stone marble granite bronze brass gold golden silver iron steel tin metal plastic wooden wood paper cardboard "
    "rubber wax clay plaster concrete porcelain china ceramic glass crystal jade ivory ice snow sand straw cloth rag "
    "silk felt knitted chocolate sugar candy gummy gingerbread stuffed teddy carved sculpted painted mechanical "
    "robot robotic clockwork balloon"
)
#: Affixes that a tokenizer parts from their word, which then seems to be there: "non-toxic", "sugar-free".
DENYING_PREFIXES = word_set("non un anti ex pseudo quasi semi mock faux")
DENYING_SUFFIXES = word_set("free proof like")
#: Verbs whose objects entail downward: who lacks money lacks gold, and not the other way round.
DOWNWARD_VERBS = word_set("lack avoid prevent forbid prohibit ban deny refuse reject stop exclude omit doubt miss")

_NEGATION = re.compile(rf"\b(?:{'|'.join(sorted(NEGATIONS))}|\w+n['’]t)\b", re.IGNORECASE)


def negations(text: str) -> list[str]:
    """Return the negations in a text, as they are written."""
    return _NEGATION.findall(text)
