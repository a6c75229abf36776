"""Model-labelled sentence pairs: templates, each filled with several choices of words.

A template is `label | premise | hypothesis`, where the label is E, C or N. A capital letter in braces is a noun, and
{v}, {vs}, {ved}, {ven} and {ving} are the forms of a transitive verb; {w...} is another, and {i...} and {j...} are
intransitive. Lines under "held out" were written after the rules, and no rule was changed to suit them.
"""

import random
import re
from typing import NamedTuple

LABELS = {"E": "entailment", "C": "contradiction", "N": "neutral"}
PEOPLE = "doctor lawyer teacher farmer pilot nurse judge student artist banker tourist senator chef soldier"
ANIMALS = "dog cat fox horse goat wolf rabbit bear monkey sheep"
TRANSITIVE = (
    "chase chases chased chased chasing, see sees saw seen seeing, follow follows followed followed following, "
    "push pushes pushed pushed pushing, bite bites bit bitten biting, help helps helped helped helping, "
    "kick kicks kicked kicked kicking, call calls called called calling, attack attacks attacked attacked attacking, "
    "feed feeds fed fed feeding, visit visits visited visited visiting"
)
INTRANSITIVE = (
    "sleep sleeps slept slept sleeping, run runs ran run running, dance dances danced danced dancing, "
    "wait waits waited waited waiting, swim swims swam swum swimming, smile smiles smiled smiled smiling, "
    "cough coughs coughed coughed coughing, arrive arrives arrived arrived arriving"
)

ROLES = """
N | The {A} {ved} the {B}. | The {B} {ved} the {A}.
N | A {A} {vs} a {B} | A {B} {vs} a {A}
N | A {A} is {ving} a {B}. | A {B} is {ving} a {A}.
N | {A}s {v} {B}s | {B}s {v} {A}s
N | John {ved} Mary. | Mary {ved} John.
N | She {ved} him. | He {ved} her.
E | The {A} {ved} the {B}. | The {B} was {ven} by the {A}.
E | A {B} is {ven} by a {A} | A {A} {vs} a {B}
E | {A}s {v} {B}s. | {B}s are {ven} by {A}s.
N | The {A} {ved} the {B}. | The {A} was {ven} by the {B}.
N | The {A} was {ven} by the {B}. | The {A} {ved} the {B}.
N | A {A} is being {ven} by a {B}. | A {A} is {ving} a {B}.
E | The {A} was {ven} by the {B}. | The {A} was {ven}.
N | The {A} was {ven} by the {B}. | The {B} was {ven}.
E | The {A} {ved} the {B}. | The {B} was {ven}.
N | The {A} {ved} the {B}. | The {A} was {ven}.
E | The {A} gave the {B} a book. | The {A} gave a book to the {B}.
N | The {A} gave a book to the {B}. | The {B} gave a book to the {A}.
N | The {A} is behind the {B}. | The {B} is behind the {A}.
N | The {A} is taller than the {B}. | The {B} is taller than the {A}.
N | The {A} walked from the house to the river. | The {A} walked from the river to the house.
N | A young {A} {ved} a hungry {B}. | A hungry {A} {ved} a young {B}.
N | The {A}'s {B} {ied}. | The {A} {ied}.
E | The {A} that {ved} the {B} {ied}. | The {A} {ied}.
N | The {A} that {ved} the {B} {ied}. | The {B} {ied}.
E | The {A} that {ved} the {B} {ied}. | The {A} {ved} the {B}.
N | The {A} that the {B} {ved} {ied}. | The {A} {ved} the {B}.
E | The {A} that the {B} {ved} {ied}. | The {B} {ved} the {A}.
N | The {A} that the {B} {ved} {ied}. | The {B} {ied}.
E | A {A} that {vs} a {B} {is} | A {A} {is}
N | A {A} that {vs} a {B} {is} | A {B} {is}
E | The {A} who was {ven} by the {B} {ied}. | The {B} {ved} the {A}.
N | The {A} who {ved} the {B} {wed} the {C}. | The {B} {wed} the {C}.
E | The {A} who {ved} the {B} {wed} the {C}. | The {A} {wed} the {C}.
N | The {A} {ved} the {B} that {ied}. | The {A} {ied}.
E | The {A} {ved} the {B} that {ied}. | The {B} {ied}.
N | The {A} that {ved} the {B} {ied}. | The {A} {ved} the {B} that {ied}.
E | A {A} which is small is {iing}. | A small {A} is {iing}.
N | The {A} near the {B} {ied}. | The {B} {ied}.
E | The {A} near the {B} {ved} the {C}. | The {A} {ved} the {C}.
N | The {A} {ved} the {B} behind the {C}. | The {A} {ved} the {C}.
N | The {A} or the {B} {ied}. | The {A} {ied}.
E | The {A} {ied}. | The {A} or the {B} {ied}.
N | A {A} {is} or {js} | A {A} {is}
E | A {A} {is} | A {A} {is} or {js}
N | The {A} {ved} a {B} or a {C}. | The {A} {ved} a {C}.
N | The {A} {ied} or the {B} {jed}. | The {B} {jed}.
N | Either the {A} {ied} or the {B} {jed}. | The {A} {ied}.
N | The {A} or the {B} {ied}. | The {A} and the {B} {ied}.
E | The {A} and the {B} {ied}. | The {A} or the {B} {ied}.
E | The {A} and the {B} {ved} the {C}. | The {B} {ved} the {C}.
N | The {A} {ved} the {B} and the {C}. | The {B} {ved} the {C}.
E | The {A} {ied} and the {B} {jed}. | The {B} {jed}.
N | The {A} {ied} and the {B} {jed}. | The {A} {jed}.
E | The {A} {ied} and {jed}. | The {A} {jed}.
E | Neither the {A} nor the {B} {ied}. | The {B} did not {i}.
C | Neither the {A} nor the {B} {ied}. | The {A} {ied}.
N | If the {A} {ied}, the {B} {jed}. | The {A} {ied}.
N | If the {A} {is}, the {B} {js}. | The {B} {js}.
N | The {B} will {j} if the {A} {is}. | The {B} will {j}.
N | If a {A} {is}, a {B} {js} | If a {B} {js}, a {A} {is}
E | If a {A} {is}, the {B} {js}. | If a young {A} {is}, the {B} {js}.
E | If the {A} {is}, the {B} {js}. | The {B} {js} if the {A} {is}.
N | Unless the {A} {ied}, the {B} {jed}. | The {A} {ied}.
E | Because the {A} {ied}, the {B} {jed}. | The {A} {ied}.
E | The {B} {jed} after the {A} {ied}. | The {A} {ied}.
N | The {B} {jed} because the {A} {ied}. | The {A} {ied} because the {B} {jed}.
N | The {A} bought a fake gun. | The {A} bought a gun.
N | A fake {A} {is} | A {A} {is}
N | He is a former {A}. | He is a {A}.
N | The alleged thief {ved} the {A}. | The thief {ved} the {A}.
N | The {A} is holding a toy gun. | The {A} is holding a weapon.
N | This is a counterfeit coin. | This is a coin.
E | The {A} bought a heavy gun. | The {A} bought a gun.
E | The {A} bought a small fake gun. | The {A} bought a fake gun.
N | The {A} denied that the {B} {ied}. | The {B} {ied}.
N | The {A} denies {ving} the {B}. | The {A} {ved} the {B}.
N | The {A} denied {ving} the {B}. | The {A} {ved} the {B}.
N | The {A} said the {B} {ied}. | The {B} {ied}.
N | The {A} believes that the {B} {ved} the {C}. | The {B} {ved} the {C}.
N | The {A} believed the {B} {ied}. | The {A} believed the {B}.
N | The {A} wants to {v} the {B}. | The {A} {vs} the {B}.
N | The {A} tried to {i}. | The {A} {ied}.
N | The {A} doubts that the {B} {is}. | The {B} {is}.
N | The {A} might {v} the {B}. | The {A} {vs} the {B}.
N | The {A} probably {ied}. | The {A} {ied}.
N | Supposedly the {A} {ied}. | The {A} {ied}.
N | It is possible that the {A} {ied}. | The {A} {ied}.
N | The {A} almost {ved} the {B}. | The {A} {ved} the {B}.
N | The {A} pretended to {i}. | The {A} {ied}.
N | The rumor that the {A} {ied} is old. | The {A} {ied}.
E | The {A} knows that the {B} {ied}. | The {B} {ied}.
E | The {A} did not know that the {B} {ied}. | The {B} {ied}.
E | The {A} managed to {i}. | The {A} {ied}.
C | The {A} failed to {i}. | The {A} {ied}.
E | The {A} refused to {i}. | The {A} refused to {i} quietly.
E | The {A} denied {ving} an animal. | The {A} denied {ving} a poodle.
E | Certainly the {A} {ied}. | The {A} {ied}.
C | The {A} {ved} the {B}. | The {B} was not {ven} by the {A}.
N | The {A} {ved} the {B}. | The {B} did not {v} the {A}.
C | Every {A} {is}. | Some {A} does not {i}.
C | No {A} {is} | A {A} {is}
N | Some {A}s {i}. | Some {A}s do not {i}.
N | Some {A}s {i}. | All {A}s {i}.
E | Every {A} {is} | Every young {A} {is}
N | Every young {A} {is} | Every {A} {is}
E | No {A} {is} | No {A} {is} quietly
E | Not every {A} {is}. | Some {A} does not {i}.
C | It is not true that the {A} {ied}. | The {A} {ied}.
"""

# Each has the narrower noun, the broader one, and the sort of sentence that they suit.
KINDS = {
    "animal": "poodle dog, beagle dog, dog mammal, cat animal, eagle bird, salmon fish, horse animal, ant insect, "
    "cobra snake, pony horse, owl bird, terrier canine, frog amphibian, shark fish, lizard reptile",
    "person": "surgeon doctor, boy child, woman person, violinist musician, waiter worker, sprinter athlete, "
    "uncle relative, soldier person, toddler child, poet writer",
    "thing": "guitar instrument, rose flower, sedan car, truck vehicle, hammer tool, apple fruit, canoe boat, "
    "rifle gun, sandal shoe, novel book, oak tree, carrot vegetable, beret hat, sofa seat, sword weapon, "
    "tulip plant, jacket garment, bicycle vehicle, kettle pot, doll toy",
}
# "+" marks a place where the narrower noun entails the broader, and "-" one where the converse holds.
FRAMES = {
    "animal": """
+ A {X} is sleeping in the shade.
+ Two children are watching a {X} at the zoo
+ A {X} is not moving.
+ The girl feeds a {X}
- The man does not own a {X}.
- There is not a {X} in the water.
- A woman is not holding a {X}
- The children are not playing with {Xs}.
- There is not a single {X} near the barn.
""",
    "person": """
+ A {X} in a red coat waits for the bus.
+ An old man talks to a {X} on the street.
+ A {X} does not smile.
- The dog is not running toward a {X}.
- She did not marry a {X}.
- There are not any {Xs} in the room.
""",
    "thing": """
+ A man stands next to a {X}.
+ A woman with a {X} is smiling at the camera.
+ Three people look at some {Xs} outside.
+ A boy who is not smiling has a {X}.
- The three children are not holding {Xs}.
- A man not carrying a {X} walks down the road.
- A girl who does not have a {X} is laughing.
- The shop doesn't sell any {Xs}.
- A man sits on a bench and does not look at the {X}.
- There is a woman not buying a {X}.
""",
}
HELD_OUT_ROLES = """
N | Yesterday a {A} {ved} two {B}s. | Yesterday two {B}s {ved} a {A}.
N | My {A} has {ven} your {B}. | Your {B} has {ven} my {A}.
E | My {A} has {ven} your {B}. | Your {B} has been {ven} by my {A}.
N | the {A} will {v} the {B} | the {A} will be {ven} by the {B}
E | the {A} will {v} the {B} | the {B} will be {ven} by the {A}
E | An old {A} was quickly {ven} by a tall {B}. | A {B} {ved} a {A}.
N | An old {A} was quickly {ven} by a tall {B}. | An old {B} {ved} a {A}.
N | Several {A}s are {ving} one {B} in the park. | One {B} is {ving} several {A}s in the park.
N | The {A} showed the {B} to the {C}. | The {A} showed the {C} to the {B}.
E | The {A} was sent a parcel by the {B}. | The {B} sent a parcel to the {A}.
E | The {A} {ven} by the {B} {ied}. | The {A} {ied}.
N | The {A} {ven} by the {B} {ied}. | The {B} {ied}.
E | The {A} {ving} the {B} is {iing}. | The {A} is {ving} the {B}.
N | The {A} {ving} the {B} is {iing}. | The {B} is {iing}.
E | I met the {A} whom the {B} {ved}. | The {B} {ved} the {A}.
N | I met the {A} whom the {B} {ved}. | The {A} {ved} the {B}.
E | The {A}, who {is}, {vs} the {B}. | The {A} {is}.
N | The {A} {vs} the {B}, who {is}. | The {A} {is}.
N | {A}s that {v} {B}s {i}. | {B}s {i}.
E | Some {A}s that {v} {B}s {i}. | Some {A}s {i}.
N | A {A} that a {B} {vs} {is} | A {A} {vs} a {B}
N | The {A} is either {iing} or {jing}. | The {A} is {jing}.
N | The {A} {ved} the {B} or {wed} the {C}. | The {A} {ved} the {B}.
E | The {A} {ved} the {B} and {wed} the {C}. | The {A} {wed} the {C}.
N | The {A} {ved} the {B} and {wed} the {C}. | The {B} {wed} the {C}.
E | No {A} {is} or {js}. | No {A} {js}.
N | A {A}, a {B} or a {C} {ied}. | A {B} {ied}.
N | If the {A} {vs} the {B}, then the {C} will {i}. | The {A} {vs} the {B}.
N | The {A} would {i} if a {B} {jed}. | A {B} {jed}.
N | The {A} {is} only if the {B} {js}. | The {B} {js}.
E | If an animal {is}, the {A} {js}. | If a poodle {is}, the {A} {js}.
N | If a poodle {is}, the {A} {js}. | If an animal {is}, the {A} {js}.
E | Although the {A} {ied}, the {B} {jed}. | The {B} {jed}.
N | The {A} wears a fake beard | The {A} wears a beard
N | A so-called {A} {ved} the {B}. | A {A} {ved} the {B}.
N | The {B} was {ven} by an imaginary {A}. | The {B} was {ven} by a {A}.
E | A tall former {A} {ied}. | A former {A} {ied}.
N | The {A} denies that a {B} {vs} a {C} | A {B} {vs} a {C}
N | It was denied that the {A} {ied}. | The {A} {ied}.
N | The {A} suspects the {B} {ved} the {C}. | The {B} {ved} the {C}.
N | The {A} hopes to {v} a {B}. | The {A} {vs} a {B}.
N | The {A} asked whether the {B} {ied}. | The {B} {ied}.
N | The {A} may have {ien}. | The {A} {ied}.
E | The {A} realized that the {B} had {ien}. | The {B} had {ien}.
E | The {A} denied that the {B} {ied}. | The {A} denied that the {B} {ied} outside.
C | The {A} never {vs} the {B}. | The {A} {vs} the {B}.
C | No {B} was {ven} by the {A}. | The {A} {ved} a {B}.
"""
HELD_OUT_KINDS = {
    "animal": "spaniel dog, trout fish, sparrow bird, tiger feline, wasp insect, stallion horse, python reptile, "
    "mouse rodent, whale mammal, duck bird",
    "person": "dentist professional, niece relative, pianist musician, teenager juvenile, widow woman, "
    "swimmer athlete, carpenter craftsman, nun person",
    "thing": "cello instrument, daisy flower, jeep car, wrench tool, mango fruit, yacht vessel, pistol weapon, "
    "boot footwear, birch tree, onion vegetable, stool furniture, dagger knife, skirt clothing, cottage house",
}
HELD_OUT_FRAMES = {
    "animal": """
+ The old farmer photographed a {X} by the lake.
+ Some {Xs} rest under a bridge
+ A {X} doesn't eat.
- The tourists didn't see any {Xs}.
- A boy in a blue cap is not chasing a {X}
- We could not find a {X} anywhere.
""",
    "person": """
+ A crowd cheers as a {X} waves.
+ The prize was given to a {X}.
+ A {X} is not wearing shoes
- The driver is not a {X}.
- Two girls do not speak with a {X} at the party.
""",
    "thing": """
+ A bearded man paints a {X} on a wall.
+ There is a {X} in the picture
+ A lady who owns a {X} does not sing.
- He has not bought a {X} this year.
- A group of people not looking at a {X} stand in line.
- The workers are outside and are not moving {Xs}.
- This is not a photo of a {X}.
""",
}


class Pair(NamedTuple):
    premise: str
    hypothesis: str
    label: str


def _filled(template: str, words: dict[str, str]) -> str:
    text = re.sub(r"\b([Aa]) (?=[aeiou])", r"\1n ", template.strip().format(**words))
    text = text.replace("wolfs", "wolves").replace("foxs", "foxes").replace("sheeps", "sheep")
    return text[0].upper() + text[1:]


def role_pairs(templates: str, fillings: int = 6) -> list[Pair]:
    """Return each template with several choices of nouns and verbs."""
    chance, pairs = random.Random(0), []
    for line in templates.strip().splitlines():
        label, *sides = line.split(" | ")
        for _ in range(fillings):
            words = dict(zip("ABC", chance.sample(chance.choice([PEOPLE, ANIMALS]).split(), 3), strict=True))
            for letters, verbs in (("vw", TRANSITIVE), ("ij", INTRANSITIVE)):
                for letter, verb in zip(letters, chance.sample(verbs.split(", "), 2), strict=True):
                    names = (letter + ending for ending in ("", "s", "ed", "en", "ing"))
                    words |= dict(zip(names, verb.split(), strict=True))
            pairs.append(Pair(*(_filled(side, words) for side in sides), LABELS[label]))
    return list(dict.fromkeys(pairs))


def _plural(noun: str) -> str:
    irregular = {"child": "children", "woman": "women", "person": "people", "fish": "fish", "salmon": "salmon"}
    return irregular.get(noun) or re.sub(r"(?<=[^aeo])y$", "ie", re.sub(r"(ch|sh|s|x)$", r"\1e", noun)) + "s"


def swap_pairs(kinds: dict[str, str], frames: dict[str, str]) -> list[Pair]:
    """Return each frame with each narrower noun against its broader one, both ways round."""
    pairs = []
    for sort, nouns in kinds.items():
        for line in frames[sort].strip().splitlines():
            for both in nouns.split(", "):
                sentences = [_filled(line[1:], {"X": noun, "Xs": _plural(noun)}) for noun in both.split()]
                first, second = sentences if line[0] == "+" else sentences[::-1]
                pairs += [Pair(first, second, "entailment"), Pair(second, first, "neutral")]
    return pairs
