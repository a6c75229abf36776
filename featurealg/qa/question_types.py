"""The type of answer that a question asks for, in Li and Roth's 6 coarse and 50 fine classes."""

import io
import itertools
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from featurealg.english.wordnet import WordNet, open_wordnet
from featurealg.english.words import BE, COMMON_FUNCTION_WORDS, DETERMINERS, DO
from featurealg.formats.files import PathLike, numbered_lines, open_bytes
from featurealg.qa.focus import Focus, find_focus, split_words
from featurealg.qa.questions import check_text
from featurealg.runtime.blocks import Array
from featurealg.runtime.errors import FormatError

_COARSE = ("ABBR", "DESC", "ENTY", "HUM", "LOC", "NUM")


def _by_word(table: Mapping[str, str]) -> dict[str, str]:
    return {word: label for label, listed in table.items() for word in listed.split(",")}


_BY_WH_WORD = _by_word(
    {
        "HUM:ind": "who,whom,whose",
        "LOC:other": "where",
        "DESC:reason": "why,how come",
        "DESC:manner": "how",
        "DESC:def": "define,describe",
        "NUM:date": "when",
        "NUM:count": "how many",
        "NUM:money": "how much",
        "NUM:period": "how long,how old,how often",
        "NUM:dist": "how far,how tall,how high,how deep,how wide",
        "NUM:speed": "how fast",
    }
)
_BY_NOUN = _by_word(
    {
        "HUM:ind": "person,man,woman,actor,actress,author,writer,singer,artist,president,king,queen,leader,player,"
        "director,founder,inventor,scientist,poet,painter,composer,designer,character,wife,husband,father,mother,"
        "son,daughter,name,nickname,member",
        "HUM:gr": "company,organization,group,team,band,university,college,school,party,firm,airline,agency",
        "HUM:title": "profession,occupation,job",
        "LOC:city": "city,town,capital,village",
        "LOC:country": "country,nation,nationality",
        "LOC:state": "state,province",
        "LOC:other": "place,river,lake,sea,ocean,island,continent,region,county,desert,location,birthplace,"
        "building,airport,hotel,street,park,planet,valley,stadium,museum,bridge,address,website",
        "LOC:mount": "mountain,peak,volcano",
        "NUM:date": "year,date,day,month,century,decade,birthday,time",
        "NUM:period": "age,duration,lifespan,expectancy",
        "NUM:money": "cost,price,value,revenue,salary,income,budget,fare,wage,profit,sale",
        "NUM:perc": "percent,percentage,rate,fraction,share,probability,chance,odd",
        "NUM:dist": "distance,length,height,depth,width,diameter,altitude,elevation",
        "NUM:other": "number,population,temperature,speed,weight,size,area,volume,amount,limit,quantity,toll,score",
        "ENTY:cremat": "book,film,movie,song,novel,album,play,opera,poem,show,painting",
        "ENTY:dismed": "disease,illness,disorder,cancer,syndrome,drug,medicine,fear",
        "ENTY:animal": "animal,creature",
        "ENTY:plant": "plant",
        "ENTY:food": "food",
        "ENTY:substance": "substance,material",
        "ENTY:sport": "sport,game",
        "ENTY:lang": "language,tongue",
        "ENTY:color": "color,colour",
        "ENTY:religion": "religion,faith",
        "ENTY:event": "war,battle,event,festival,holiday",
        "ENTY:termeq": "term",
        "ABBR:abb": "abbreviation,acronym",
        "DESC:def": "meaning,definition",
        "DESC:desc": "origin,difference,history,purpose",
    }
)
#: For other nouns, by the WordNet file of their most common sense.
_BY_WORDNET_FILE = {
    "noun.person": "HUM:ind",
    "noun.group": "HUM:gr",
    "noun.location": "LOC:other",
    "noun.animal": "ENTY:animal",
    "noun.plant": "ENTY:plant",
    "noun.food": "ENTY:food",
    "noun.body": "ENTY:body",
    "noun.substance": "ENTY:substance",
}


class QuestionType(NamedTuple):
    """A coarse class such as "NUM", and a fine one such as "NUM:date"."""

    coarse: str
    fine: str


class QuestionClassifier:
    """Tells what type of answer a question asks for.

    Parameters
    ----------
    path : str or path, optional
        A training file of lines such as `NUM:date When did Nixon die ?`, for a linear SVM. Without one, rules on
        the wh-word and the noun that it asks about give the type, and "other" where they know no fine class.
    wordnet : bool, optional
        False leaves WordNet out.

    Examples
    --------
    >>> QuestionClassifier().classify("In what year did Nixon die?")
    QuestionType(coarse='NUM', fine='NUM:date')
    """

    def __init__(self, path: PathLike | None = None, *, wordnet: bool | None = None) -> None:
        self._wordnet = None if wordnet is False else open_wordnet()
        self._classes: list[str] = []
        self._rows: dict[str, int] = {}
        self._weights = np.zeros((0, 0), np.float32)
        if path is not None:
            self._fit(read_typed_questions(path))

    def classify(self, question: str) -> QuestionType:
        """Return the type of one question."""
        tokens = split_words(check_text(question, "the question"))
        if self._classes:
            rows = [self._rows[clue] for clue in sorted(set(self._clues(tokens))) if clue in self._rows]
            fine = self._classes[int(self._weights[rows].sum(axis=0).argmax())]
        else:
            fine = _by_rule(tokens, find_focus(tokens, self._wordnet), self._wordnet)
        return QuestionType(fine.partition(":")[0], fine)

    def _fit(self, examples: list[tuple[str, str]]) -> None:
        from sklearn.feature_extraction.text import CountVectorizer

        vectorizer = CountVectorizer(analyzer=lambda text: self._clues(split_words(text)), binary=True)
        clues = vectorizer.fit_transform([text for _, text in examples])
        labels = np.array([label for label, _ in examples])
        classes = np.unique(labels)
        # A fine class scores its own margin plus that of its coarse class, which has more examples to learn from.
        weights = _margins(clues, labels, classes) + _margins(clues, _coarse(labels), _coarse(classes))
        self._classes, self._weights = classes.tolist(), weights.astype(np.float32)
        self._rows = {clue: row for row, clue in enumerate(vectorizer.get_feature_names_out())}

    def _clues(self, tokens: list[str]) -> Iterator[str]:
        focus = find_focus(tokens, self._wordnet)
        lower = [token.lower() for token in tokens if token not in "?."] or [""]
        rule = _by_rule(tokens, focus, self._wordnet)
        yield from ("bias", f"wh={focus.wh}", f"rule={rule}", f"coarse rule={rule.partition(':')[0]}")
        yield from lower
        yield from map(" ".join, itertools.pairwise(lower))
        yield f"last={lower[-1]}"
        shapes = [
            word.lower() if word.lower() in COMMON_FUNCTION_WORDS else _shape(word) for word in tokens if word != "?"
        ]
        yield "shape=" + " ".join(shape for shape, _ in itertools.groupby(shapes))
        if focus.noun and not focus.wh.startswith("how"):
            yield f"focus={_singular(focus.noun)}"
            if self._wordnet and rule != "DESC:def":
                yield from _kinds(focus.noun, self._wordnet)

    def _state(self) -> tuple[dict[str, Any], dict[str, Array]]:
        return {"classes": self._classes, "clues": list(self._rows)}, {"type_weights": self._weights}

    def _restore(self, header: Mapping[str, Any], arrays: Mapping[str, Array]) -> None:
        self._classes, self._weights = [str(name) for name in header["classes"]], arrays["type_weights"]
        self._rows = {clue: row for row, clue in enumerate(header["clues"])}
        if self._weights.shape != (len(self._rows), len(self._classes)) or not np.isfinite(self._weights).all():
            raise ValueError("the weights of the question types do not fit their classes")


def read_typed_questions(path: PathLike) -> list[tuple[str, str]]:
    """Return the fine type and the text of each question in a training file."""
    examples = []
    with open_bytes(path) as (stream, _):
        # The published file has one Latin-1 byte, in a word that says nothing of the type.
        for number, line in numbered_lines(io.TextIOWrapper(stream, "utf-8-sig", "replace"), path):
            match = re.fullmatch(rf"\s*((?:{'|'.join(_COARSE)}):\w+)\s+(\S.*)", line)
            if match:
                examples.append((match[1], match[2].rstrip()))
            elif line.strip():
                raise FormatError(
                    f"{path}, line {number}: expected a type and a question, as in 'NUM:date When did Nixon die ?'; "
                    f"got {line[:60]!r}. The coarse types are {', '.join(_COARSE)}, and the file is UTF-8."
                )
    if len({label for label, _ in examples}) < 2:
        raise FormatError(f"{path} has fewer than two types of question. Add examples of each type.")
    return examples


def _by_rule(tokens: list[str], focus: Focus, wordnet: WordNet | None) -> str:
    rest = [token for token in tokens[focus.start + 1 :] if token[0].isalnum() or token in ("'s", "'")]
    lower = [token.lower() for token in rest]
    linked = bool(lower) and lower[0] in BE
    if focus.wh == "who" and linked and len(rest) > 1 and all(token[0].isupper() for token in rest[1:]):
        return "HUM:desc"
    if focus.wh == "how much" and {"weigh", "weighs", "weight"} & {*lower}:
        return "NUM:weight"
    if focus.wh == "how long" and lower[1:2] in (["is"], ["are"]):
        return "NUM:dist"
    if lower[-2:] in (["made", "of"], ["made", "from"]):
        return "ENTY:substance"
    if focus.wh in _BY_WH_WORD or focus.wh.startswith("how"):
        return _BY_WH_WORD.get(focus.wh, "NUM:other")
    named = [token for token in rest[1:] if token.lower() not in DETERMINERS]
    if lower[:1] in (["causes"], ["caused"], ["makes"]) or lower[-2:] in (["known", "for"], ["famous", "for"]):
        return "DESC:reason"
    if ("stand", "for") in itertools.pairwise(lower) or (linked and len(named) == 1 and named[0].isupper()):
        return "ABBR:exp"
    if lower and lower[0] in DO and "mean" in lower:
        return "DESC:def"
    if (
        linked
        and len(named) <= 3
        and COMMON_FUNCTION_WORDS.isdisjoint(map(str.lower, named))
        and not {"the", "'"} & {*lower}
    ):
        return "DESC:def"
    noun = _singular(focus.noun)
    senses = wordnet.synsets(noun, "n") if wordnet else []
    fine = _BY_NOUN.get(noun) or (_BY_WORDNET_FILE.get(senses[0].lexname) if senses else None) or "ENTY:other"
    # "What kind of singer" asks for no name.
    return "ENTY:other" if fine.startswith(("HUM", "LOC")) and {"kind", "type", "sort"} & {*lower[:1]} else fine


def _singular(noun: str) -> str:
    return re.sub(r"(?<=[^su])s$", "", re.sub(r"ies$", "y", noun)) if noun != "movies" else "movie"


def _shape(word: str) -> str:
    return "AA" if word.isupper() else "Aa" if word[0].isupper() else "0" if word[0].isdigit() else "a"


def _kinds(noun: str, wordnet: WordNet) -> Iterator[str]:
    for base in wordnet.morphy(noun, "n")[-1:]:
        first, *others = wordnet.synsets(base, "n")
        yield f"file={first.lexname}"
        yield from (f"kind={synset.lemmas[0]}.{synset.lexname}" for synset in (first, *wordnet.ancestors(first)))
        yield from (f"other file={synset.lexname}" for synset in others[:2])


def _coarse(labels: Array) -> Array:
    return np.array([label.partition(":")[0] for label in labels])


def _margins(clues: Any, labels: Array, classes: Array) -> Array:
    """Return the weights of a one-against-all SVM, with a column for each of `classes`."""
    from sklearn.svm import LinearSVC

    if len(set(labels)) < 2:
        return np.zeros((clues.shape[1], len(classes)))
    svm = LinearSVC(C=0.3, fit_intercept=False, random_state=0, max_iter=10_000).fit(clues, labels)
    weights = np.vstack([-svm.coef_, svm.coef_]) if len(svm.classes_) == 2 else svm.coef_
    return np.asarray(weights[np.searchsorted(svm.classes_, classes)].T)
