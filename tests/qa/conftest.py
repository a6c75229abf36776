import pytest

import featurealg as fa
from featurealg import qa
from featurealg.english.wordnet import open_wordnet

# Made-up facts: a name, the verb's two forms, what it did that to, the year and the town.
FACTS = [
    ("Alice Varga", "found", "founded", "the college", 1921, "Boston"),
    ("Peter Lund", "build", "built", "the bridge", 1874, "Chicago"),
    ("Maria Okafor", "paint", "painted", "the ceiling", 1952, "London"),
    ("John Teller", "design", "designed", "the tower", 1903, "Paris"),
    ("Susan Abbott", "discover", "discovered", "the comet", 1888, "Madrid"),
    ("David Reyes", "publish", "published", "the atlas", 1967, "Berlin"),
]


@pytest.fixture(scope="session")
def spacy_model():
    pytest.importorskip("en_core_web_sm")


@pytest.fixture(scope="session")
def wordnet():
    return open_wordnet()


@pytest.fixture(scope="session")
def fixed(spacy_model, wordnet):
    return qa.AnswerRanker(fa.starter(), learner="fixed", wordnet=True)


@pytest.fixture(scope="session")
def questions(spacy_model):
    """Three questions for each fact, one of them a copula. The right answer is in a different place each time."""
    made = []
    for at, (name, verb, past, thing, year, town) in enumerate(FACTS):
        wrong = [f"{name} liked long walks.", f"It rained in {town}.", f"Few people have seen {thing}."]
        for kind, (text, right) in enumerate(
            {
                f"When did {name} {verb} {thing}?": f"{name} {past} {thing} in {year}.",
                f"Who {past} {thing}?": f"In the end, {thing} was {past} by {name}.",
                f"What is the home town of {name}?": f"The home town of {name} is {town}.",
            }.items()
        ):
            place = (at + kind) % 4
            made.append(qa.Question(text, [*wrong[:place], right, *wrong[place:]], [n == place for n in range(4)]))
    return qa.parse(made)
