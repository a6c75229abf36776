"""Features and ranking for 1,000 parsed candidates, against the time that spaCy takes to parse them."""

from pathlib import Path

import featurealg as fa
from bench.answers_data import trecqa
from bench.common import best_seconds, corpus_space, parser, peak_gigabytes, report
from featurealg import qa
from featurealg.english.spacy_model import documents

CANDIDATES = 1000


def main(data: Path) -> None:
    questions, left = [], CANDIDATES
    for question in trecqa(data, "dev"):
        if left:
            questions.append(qa.Question(question.text, question.candidates[:left]))
            left -= len(questions[-1].candidates)
    texts = [str(text) for question in questions for text in question.candidates]
    train, rows = trecqa(data, "train")[3:23], []
    for name, space in ("starter", fa.starter()), ("corpus", corpus_space(data)):
        model = qa.AnswerRanker(space).fit(train)._model

        def rank(space: fa.Space = space, model: object = model) -> None:
            ranker = qa.AnswerRanker(space)  # A new one, which has looked up no word yet.
            ranker._model = model
            for question in questions:
                ranker.decision_function(question)

        times = best_seconds({"rank": rank, "parse": lambda: list(documents(texts, without=["lemmatizer"]))}, 3)
        rows.append([name, times["rank"], times["parse"], times["rank"] / times["parse"], peak_gigabytes()])
    title = f"{len(texts):,} candidates of {len(questions)} questions (targets: a ratio of at most 1, under 2 GB)"
    report(title, ["space", "features and ranking, s", "spaCy, s", "ratio", "peak GB"], rows)


if __name__ == "__main__":
    main(parser(__doc__).parse_args().data)
