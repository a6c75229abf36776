"""What verbs, adjectives and nouns do to the words that complete them."""

from featurealg.english import words
from featurealg.english.constructions import keyed, phrase_set

#: Verbs with two objects, the first of which could follow "to".
GIVING = phrase_set(
    "give send hand lend offer show tell teach sell pay bring pass throw write read feed serve owe grant award mail "
    "email assign issue"
)
#: Those whose first object could follow "for".
PROVIDING = phrase_set("buy bake cook build get fetch cost charge")
#: The verb means the same with no object: who eats an apple eats. Who runs a firm need not run.
OBJECT_IS_OPTIONAL = phrase_set(
    "eat drink read write sing cook bake paint draw study teach pay play drive ride win hunt clean sew knit type "
    "smoke iron dance whistle chew lick dig climb watch attack kick bite steal help visit follow answer call chase "
    "practice perform speak sweep wash saw chop slice stir"
)
#: These need their "with": who confuses Ann with Bo does not confuse Ann.
NEEDS_WITH = phrase_set("provide supply present confuse compare replace charge associate equate credit trust do deal")
#: These need their "for": who took Ann for a fool did not take her, and who fell for Bo did not fall.
NEEDS_FOR = phrase_set(
    "take mistake blame exchange trade swap substitute pass ask search know mean intend leave fall go run head make_up "
    "set_up come stand reach"
)
#: A place or a time says how far these reach: what is banned in France need not be banned.
RULING = phrase_set(
    "allow permit authorize tolerate license legalize forbid prohibit ban bar outlaw disallow restrict require mandate "
    "recommend discourage exempt"
)
#: What follows "from" after these is kept away.
KEEPING_FROM = phrase_set("abstain refrain protect save keep shield exempt hide withdraw resign retire recover differ")
#: Two may do these to one thing together, though neither does alone.
JOINT = phrase_set("share split form total make outnumber surround lift carry build found write own weigh cost")
#: After these, "before" and "after" are not of time.
WITH_BEFORE_OR_AFTER = phrase_set("run go look stand appear kneel bow chase name take ask call lie sit bring testify")
#: What is so of two things together, and not of each.
COLLECTIVE = phrase_set(
    "meet marry gather collide combine mix merge blend join unite compare separate swap exchange share split divide "
    "connect link match differ agree disagree quarrel argue fight kiss hug date divorce overlap intersect interact "
    "outnumber surround form total constitute comprise confuse distinguish together between equal similar different "
    "alike identical same compatible incompatible married related parallel opposite adjacent respectively jointly "
    "friend sibling brother sister twin cousin partner neighbor enemy rival colleague couple pair team"
)
#: What is so of a kind, and not of its members.
OF_KINDS = phrase_set(
    "available extinct common rare widespread numerous scarce abundant endangered plentiful diverse popular outnumber "
    "vary evolve invent increase decrease decline"
)

#: A kind is said to do these if a few of its members do.
OF_HARM = phrase_set("cause kill transmit spread trigger injure infect")

#: Their object need not exist, or they say that there is less of it. Nothing is inferred about it.
WITH_OPAQUE_OBJECT = (
    words.NON_FACTIVE_VERBS
    | phrase_set(
        "seek need require desire crave request demand await owe order design propose predict resemble imitate fake "
        "feign simulate depict portray describe mention discuss consider risk deserve merit offer prefer recommend "
        "reduce lower decrease lessen limit restrict inhibit suppress block ban bar outlaw exclude omit skip miss "
        "ignore reject oppose resist escape evade dodge eliminate remove cure cancel postpone delay abandon quit "
        "disprove refute dispute question contradict replace lose waive spare withhold impair minimize avert "
        "disable disallow discourage rule exceed outnumber become remain mean define name represent equal cease "
        "increase raise improve enhance promote allow permit enable authorize tolerate"
    )
) - phrase_set("remove lose raise stop order")
#: A bare object of these is all of its kind: who likes poodles need not like dogs.
WITH_GENERIC_OBJECT = phrase_set("verb.emotion verb.cognition verb.change verb.social")

#: What a verb's clause says, in each situation that the verb is about: it is so (1), or it is not (-1).
ATTITUDES = {
    **dict.fromkeys(
        phrase_set(
            "say believe think claim suppose assume hope expect suspect suggest report state announce argue insist "
            "hear dream imagine feel allege want try plan intend decide promise agree wish attempt aim mean need "
            "ask tell order urge advise persuade seem appear"
        ),
        1,
    ),
    **dict.fromkeys(phrase_set("deny doubt refuse decline forbid"), -1),
}
#: Their "that" clause is true, even when they are denied.
FACTIVE = phrase_set("know realize realise regret remember forget notice discover learn recognize aware glad sorry")
#: Their "that" clause is true if they are.
VERIDICAL = phrase_set("prove confirm establish verify clear obvious evident")
#: "Manages to bark" is "barks", and "fails to bark" is "does not bark".
IMPLICATIVE = {"manage": 1, "fail": -1, "neglect": -1, "remember": 1, "forget": -1}
#: Those of them that also say why, so that the deed alone never implies them.
OF_MEMORY = phrase_set("remember forget")
TRUTH_VALUES = {"true": 1, "false": -1, "untrue": -1}
#: Those that are followed by a clause with no "that", by an object and "to", and by an object and a bare verb.
TAKES_CLAUSE = (
    FACTIVE
    | VERIDICAL
    | phrase_set(
        "say believe think claim suppose assume hope expect suspect suggest report state announce argue insist hear "
        "dream imagine feel allege deny doubt wish show find see guess mean ensure indicate admit pretend fear "
        "understand"
    )
)
TAKES_OBJECT_AND_TO = phrase_set(
    "want ask tell order urge advise persuade expect need forbid allow permit require enable force cause help teach "
    "invite encourage like"
)
TAKES_INFINITIVE = phrase_set(
    "place right ability plan attempt chance need permission desire decision time reason way option opportunity "
    "intention"
)
TAKES_BARE_VERB = phrase_set("let make help see hear watch have")
LINKING = phrase_set("look seem appear sound feel smell taste become get go turn stay remain")
#: What is seen, heard or made to happen does happen.
WITNESSING = phrase_set("see hear watch make")
TAKES_GERUND = phrase_set(
    "start begin stop quit keep finish continue enjoy like love hate avoid deny consider imagine try remember go"
)
#: Only these say that their object is as its participle says: "saw a dog running", but not "wants it running".
MEETS_OBJECT = phrase_set("verb.perception verb.contact verb.motion verb.consumption verb.body verb.competition")

#: The situations that each modal is about, and whether it speaks of all of them or of some.
MODALITIES = keyed(
    {
        "all required": "must have need require oblige obligate",
        "some required": "may allow permit",
        "all advised": "should ought",
        "some possible": "can able",
        "some conceivable": "might",
        "some once-possible": "could",
        "all future": "will go",
        "all imagined": "would",
    }
)

#: Adjectives that are measured against their noun's kind: a small elephant is a large animal.
OF_SIZE = phrase_set("big small large little tiny huge giant enormous tall short long old young heavy light")
RELATIVE = OF_SIZE | phrase_set(
    "good bad great poor excellent terrible fine skilled skillful talented competent incompetent experienced "
    "successful famous typical average ordinary fast slow quick cheap expensive new early late strong weak high low "
    "deep shallow wide narrow thick thin real true perfect natural regular frequent occasional amateur professional "
    "junior senior chief major minor close big-time keen avid hard serious"
)
#: Adjectives that are true of someone whatever else they are called, and nouns that name no role.
ABSOLUTE = phrase_set(
    "male female adult pregnant married single dead alive sick ill healthy hungry thirsty tired sleepy happy sad angry "
    "blond blonde bald bearded barefoot naked shirtless blind deaf drunk wet dirty black white red green blue yellow "
    "brown gray grey pink orange purple foreign local homeless unemployed rich wealthy"
)
PLAIN_PEOPLE = phrase_set("person man woman boy girl child kid lady guy baby adult toddler teenager alien")
#: Adjectives that pick by rank or by contrast, so that nothing about their noun can change.
RANKING = phrase_set(
    "first second third fourth fifth last next only main sole same final top leading favorite mean "
    "favourite preferred primary principal"
)
#: What follows these is not there, or is kept away: "free of lead".
OF_ABSENCE = phrase_set(
    "free negative immune resistant allergic devoid exempt absent innocent unable incapable unfit unsafe short clear "
    "ignorant unaware independent different unwilling"
)
#: Someone who is one of these is not quite what follows: a student nurse.
NOT_YET = phrase_set("student assistant associate guest junior under")
#: Almond milk is no milk.
IMITATED_FOODS = phrase_set("milk butter cheese cream meat egg leather")
#: With these there is too little of a thing for it to count.
DIMINISHING = phrase_set(
    "vegan vegetarian zero negative null nil insufficient inadequate negligible minimal scant absent missing lacking "
    "partial incomplete unfinished lost limited reduced decreased lower diminished invalid void expired revoked wrong "
    "unsuccessful net gross total cumulative combined unborn extinct dead-end conditional optional"
)
#: "A group of dogs" is some dogs.
PORTIONS = phrase_set("group cluster bunch herd flock pack pair crowd")
#: Who drinks a cup of tea drinks tea.
SERVINGS = phrase_set("bowl cup glass mug bottle can plate spoonful pint")
#: What is in one of these need not be so.
LIKENESSES = phrase_set(
    "picture painting photo photograph drawing portrait image mirror video simulation model game cartoon comic book "
    "head mind eye paper name spirit heart sleep trial draft screen television stage version universe statue"
)
FANCIES = phrase_set(
    "dream nightmare imagination fantasy theory principle fiction film movie novel story tale legend myth play opinion "
    "view scenario rumor plan case scene episode chapter effigy jest absentia"
)
#: What follows these with "of" is not there.
NEGATIVE_NOUNS = phrase_set(
    "lack absence loss shortage want denial rejection refusal prevention avoidance exclusion exception ban "
    "prohibition opposite rest half part kind sort type majority minority fraction none appearance illusion semblance "
    "moratorium embargo restriction allergy objection"
)
#: Places that can act, through their people.
PEOPLED = phrase_set("city town village county state country region district province world")
#: The subject of these is an empty "it".
WEATHER = phrase_set("rain snow hail drizzle thunder")
