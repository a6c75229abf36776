"""Model-labelled sentence pairs that differ in one noun, with and without "not"."""

import re

# Each has the narrower noun, the broader one, and the sort of sentence that they suit.
KINDS = {
    "animal": "spaniel dog, trout fish, sparrow bird, tiger feline, wasp insect, stallion horse, python reptile, "
    "mouse rodent, whale mammal, duck bird",
    "person": "dentist professional, niece relative, pianist musician, teenager juvenile, widow woman, "
    "swimmer athlete, carpenter craftsman, nun person",
    "thing": "cello instrument, daisy flower, jeep car, wrench tool, mango fruit, yacht vessel, pistol weapon, "
    "boot footwear, birch tree, onion vegetable, stool furniture, dagger knife, skirt clothing, cottage house",
}
# "+" marks a place where the narrower noun entails the broader, and "-" one where the converse holds.
FRAMES = {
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


def _filled(frame: str, noun: str) -> str:
    plural = {"woman": "women", "person": "people", "fish": "fish", "mouse": "mice"}.get(noun)
    plural = plural or re.sub(r"(?<=[^aeo])y$", "ie", re.sub(r"(ch|sh|s|x)$", r"\1e", noun)) + "s"
    return re.sub(r"\b([Aa]) (?=[aeiou])", r"\1n ", frame.strip().format(X=noun, Xs=plural))


def swap_pairs() -> list[tuple[str, str, str]]:
    """Return each frame with each narrower noun against its broader one, both ways round, and their label."""
    pairs = []
    for sort, nouns in KINDS.items():
        for line in FRAMES[sort].strip().splitlines():
            for both in nouns.split(", "):
                sentences = [_filled(line[1:], noun) for noun in both.split()]
                first, second = sentences if line[0] == "+" else sentences[::-1]
                pairs += [(first, second, "entailment"), (second, first, "neutral")]
    return pairs
