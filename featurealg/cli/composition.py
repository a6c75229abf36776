"""From `--compose` and its companions to an operator's name or a fitted model."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import featurealg as fa
from featurealg.algebra.composition import COMPOSITIONS
from featurealg.cli.importing import import_object, names_object
from featurealg.runtime.checks import check_choice

# Commands on sets import this module too, and must not load the code for language.
if TYPE_CHECKING:
    from featurealg.phrases.lookup import Compose

ClausesOption = Annotated[
    Path | None,
    typer.Option("--clauses", help="For a verb model: a table of subject, verb, object and count, or a .conllu file."),
]
PatternOption = Annotated[
    str | None, typer.Option("--pattern", help="For a model: the order of a phrase's words, sv, vo, svo or an.")
]
HolisticOption = Annotated[
    Path | None, typer.Option("--holistic", help="For least_squares: a saved space of whole phrases.")
]
MixVerbOption = Annotated[bool, typer.Option("--mix-verb", help="For a verb model: multiply by the verb's own vector.")]


def open_composition(
    space: "fa.Space",
    name: str | None,
    clauses: Path | None = None,
    pattern: str | None = None,
    holistic: Path | None = None,
    mix_verb: bool = False,
    phrases: Iterable[str] = (),
) -> "Compose":
    """Return what `--compose` names. `phrases`, some of those to be composed, may show what the pattern is."""
    given = {"--clauses": clauses, "--pattern": pattern, "--holistic": holistic, "--mix-verb": mix_verb}
    if name and names_object(name):
        _check_companions(name, given, needed=None, allowed=())
        from featurealg.phrases.lookup import check_compose

        return check_compose(import_object(name))
    name = name and name.replace("-", "_")
    if name is None or name in COMPOSITIONS:
        _check_companions(name, given, needed=None, allowed=())
        return name
    from featurealg.phrases.verbs import KINDS, needs_clauses

    check_choice("composition", name, (*COMPOSITIONS, *KINDS, "least_squares"))
    if name == "least_squares":
        _check_companions(name, given, needed="--holistic", allowed=("--pattern",))
        assert holistic is not None
        return fa.LeastSquaresModel(space, fa.load(holistic), pattern=pattern or _infer_pattern(space, name, phrases))
    # A model that needs no --clauses ignores it, so that one command line serves to compare every model.
    _check_companions(
        name, given, "--clauses" if needs_clauses(name) else None, ("--clauses", "--pattern", "--mix-verb")
    )
    if pattern is None:
        pattern = KINDS[name][0] if len(KINDS[name]) == 1 else _infer_pattern(space, name, phrases)
    return fa.VerbModel(space, clauses, name, pattern=pattern, mix_verb=mix_verb)


def _check_companions(
    name: str | None, given: Mapping[str, object], needed: str | None, allowed: Iterable[str]
) -> None:
    if needed and not given[needed]:
        what = {
            "--clauses": "a table of subject, verb, object and count, or parsed text in a .conllu file",
            "--holistic": "a space of whole phrases, made by featurealg.count_phrases and saved",
        }
        raise fa.InputError(f"--compose {name} needs {needed} FILE: {what[needed]}.")
    for option, value in given.items():
        if value and option != needed and option not in allowed:
            model = "least_squares" if option == "--holistic" else "projective"
            raise fa.InputError(
                f"{option} does nothing {f'with --compose {name}' if name else 'without --compose'}. "
                f"Leave it out, or choose a model that takes it, such as --compose {model}."
            )


def _infer_pattern(space: "fa.Space", name: str, phrases: Iterable[str]) -> str:
    """Return the only pattern that phrases of these lengths fit. Two words alone could be sv, vo or an."""
    lengths = {len(fa.read_phrase(space, phrase)) for phrase in phrases}
    if lengths in ({3}, {1, 2}):
        return "svo" if lengths == {3} else "an"
    raise fa.InputError(
        f"--compose {name} needs to know which word is the verb. Give --pattern sv ('dog bark'), vo ('chase cat'), "
        "svo ('dog chase cat') or an ('red car')."
    )
