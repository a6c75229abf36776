"""The command that ranks answers."""

import dataclasses
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer

import featurealg as fa
from featurealg import qa
from featurealg.cli.options import JsonOption, SpaceOption, open_space
from featurealg.cli.output import note, print_json, progress_bar
from featurealg.qa.metrics import COUNTED
from featurealg.qa.parsing import read_sentences
from featurealg.qa.questions import check_text
from featurealg.runtime.blocks import Array, map_blocks
from featurealg.runtime.checks import check_choice
from featurealg.runtime.display import printable, text_table


def answer(
    question: Annotated[str | None, typer.Argument(help="A question in English.")] = None,
    text: Annotated[Path | None, typer.Argument(help="A UTF-8 text file that may hold the answer.")] = None,
    top: Annotated[int, typer.Option(min=1, help="Sentences to show for a question.")] = 5,
    explain: Annotated[bool, typer.Option("--explain", help="Show why the first sentence is first.")] = False,
    lines: Annotated[bool, typer.Option("--lines", help="Take each line of the text as one candidate.")] = False,
    rank: Annotated[Path | None, typer.Option(help="Rank the candidates of a question file.")] = None,
    evaluate: Annotated[Path | None, typer.Option(help="Measure MRR and MAP on a labeled question file.")] = None,
    count: Annotated[str, typer.Option(help="The questions that are measured: both, answered or all.")] = "both",
    train: Annotated[Path | None, typer.Option(help="Fit on a question file: TrecQA, WikiQA or JSON Lines.")] = None,
    unlabeled: Annotated[Path | None, typer.Option(help="More questions, for the graph or its summary.")] = None,
    learner: Annotated[
        str | None, typer.Option(help="logistic, svm, graph or summary.", show_default="logistic")
    ] = None,
    question_types: Annotated[Path | None, typer.Option(help="Learn question types from this file.")] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Save the fitted ranker here.")] = None,
    model: Annotated[Path | None, typer.Option(help="A saved ranker.", show_default="fixed weights")] = None,
    space: SpaceOption = None,
    as_json: JsonOption = False,
) -> None:
    """Rank the sentences of a text as answers to a question; or train and evaluate on question files."""
    check_choice("value of --count", count, COUNTED)
    _check_request(question, text, [question, rank, evaluate], output)
    if train is None and (unlabeled or learner or output):
        raise fa.InputError("--unlabeled, --learner and --output are for training. Add --train FILE.")
    if unlabeled and learner not in ("graph", "summary"):
        raise fa.InputError("only the graph learns from --unlabeled. Add --learner graph or --learner summary.")
    if model and (train or question_types):
        raise fa.InputError("a saved ranker is fitted already. Leave out --model, or --train and --question-types.")

    # What is to be ranked is read first, so that a fault in it does not waste the training.
    numbers, questions = _from_text(question, text, lines) if question and text else ([], _read(rank or evaluate))
    if model:
        ranker = qa.AnswerRanker.load(model, open_space(space))
    else:
        ranker = qa.AnswerRanker(open_space(space), question_types, learner=learner or "logistic" if train else "fixed")
    if train:
        examples, extra = _read(train), _read(unlabeled)
        with progress_bar("Training") as progress:
            ranker.fit(examples, extra, progress=progress)
    if evaluate:
        questions = _unseen(questions, ranker, evaluate)
    if output:
        ranker.save(output)
        note(f"Wrote {output}.")
    with progress_bar("Ranking") as progress:
        scores = map_blocks(ranker.decision_function, questions, 1, progress)

    if evaluate:
        _show_quality(qa.evaluate(questions, scores, count=count), count, as_json)  # type: ignore[arg-type]
        return
    results = [_ranking(q, row, top, numbers) for q, row in zip(questions, scores, strict=True)]
    for result, asked in zip(results, questions, strict=True):
        why = ranker.explain(asked, result["answers"][0]["candidate"]) if explain and asked.candidates else None
        if not as_json:
            _show_ranking(result, why, titled=rank is not None)
        elif why:
            result["explanation"] = {**dataclasses.asdict(why), "reasons": [r._asdict() for r in why.reasons]}
    if as_json:
        print_json(results if rank else results[0] if results else {"path": output})


def _check_request(question: str | None, text: Path | None, tasks: list[Any], output: Path | None) -> None:
    given = sum(task is not None for task in tasks)
    if given > 1 or not (given or output) or (question is None) != (text is None):
        raise fa.InputError(
            'give a question and a text file, as in: featurealg answer "Who wrote Emma?" notes.txt. '
            "Or give one of --rank FILE, --evaluate FILE and --train FILE --output RANKER."
        )
    if question is not None:
        check_text(question, "the question")


def _from_text(question: str, text: Path, by_line: bool) -> tuple[list[int], list[qa.Question]]:
    with progress_bar("Parsing") as progress:
        sentences = read_sentences(text, by_line=by_line, progress=progress)
    return [line for line, _ in sentences], [qa.Question(question, [sentence for _, sentence in sentences])]


def _read(path: Path | None) -> list[qa.Question]:
    if path is None:
        return []
    with progress_bar("Parsing") as progress:
        return qa.parse(qa.read(path), progress=progress)


def _unseen(questions: list[qa.Question], ranker: qa.AnswerRanker, path: Path) -> list[qa.Question]:
    """Leave out the questions that the ranker was fitted on, which would flatter it."""
    unseen = [question for question in questions if not ranker.was_fitted_on(question)]
    if not unseen:
        raise fa.InputError(f"the ranker was fitted on every question of {path}. Evaluate it on others.")
    if len(unseen) < len(questions):
        note(
            f"Left out {len(questions) - len(unseen):,} of {len(questions):,} questions: the ranker was fitted on them."
        )
    return unseen


def _ranking(question: qa.Question, scores: Array, top: int, lines: list[int]) -> dict[str, Any]:
    # Ties go by the text, since a file's order may give the answers away.
    best = sorted(range(len(scores)), key=lambda at: (-scores[at], question.candidates[at]))[:top]
    ranks = 1 + np.searchsorted(np.sort(-scores), -scores[best])
    answers = [
        {"rank": rank, "score": scores[at], "candidate": at}
        | ({"line": lines[at]} if lines else {})
        | {"sentence": question.candidates[at]}
        for rank, at in zip(ranks.tolist(), best, strict=True)
    ]
    return {**({"id": question.id} if question.id else {}), "question": question.text, "answers": answers}


def _show_ranking(result: dict[str, Any], why: qa.AnswerExplanation | None, titled: bool) -> None:
    header = ["rank", "score", "candidate" if titled else "line", "sentence"]
    table = text_table(header, [[found[name] for name in header] for found in result["answers"]])
    print(f"{printable(result['question'])}\n{table}" if titled else table)
    if why:
        print(f"\n{why}")
    if titled:
        print()


def _show_quality(quality: qa.Quality, count: str, as_json: bool) -> None:
    if as_json:
        print_json({**quality._asdict(), "count": count})
        return
    print(text_table(["MRR", "MAP", "top-1", "top-5"], [quality[:4]]))
    total = quality.counted + quality.skipped
    print(f"Over the {quality.counted:,} of {total:,} questions with {COUNTED[count]}; ties are averaged.")
