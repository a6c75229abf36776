"""The command line: arguments in, tables out."""

import importlib
import io
import os
import sys
import warnings
from collections.abc import Sequence

import typer

import featurealg
from featurealg.cli.output import announcing_compiles
from featurealg.runtime.errors import FeatureAlgError

#: The module of each command. It has a function of the command's name, or a Typer `app` of subcommands.
_COMMANDS = {
    "entails": "entails",
    "broader": "search",
    "narrower": "search",
    "hypernyms": "hypernyms",
    "join": "join",
    "score": "score",
    "answer": "answer",
    "build": "build",
    "convert": "spaces",
    "laws": "laws",
    "entailer": "entailer",
    "evaluate": "evaluate",
    "pairs": "evaluate",
}


def _show_version(asked: bool) -> None:
    if asked:
        print(f"featurealg {featurealg.__version__}")
        raise typer.Exit


def _root(
    version: bool = typer.Option(False, "--version", callback=_show_version, help="Show the version."),
) -> None:
    """Entailment as feature inclusion: which of two sparse vectors is broader, and why."""


def _app(arguments: Sequence[str]) -> typer.Typer:
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, no_args_is_help=True)
    app.callback()(_root)
    # Only the command that runs is imported, so that it starts quickly.
    for name in [word for word in arguments[:1] if word in _COMMANDS] or _COMMANDS:
        module = importlib.import_module(f"featurealg.cli.{_COMMANDS[name]}")
        if hasattr(module, "app"):
            app.add_typer(module.app, name=name)
        else:
            app.command(name)(getattr(module, name))
    return app


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    arguments = sys.argv[1:] if arguments is None else arguments
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with warnings.catch_warnings(), announcing_compiles():
            warnings.showwarning = lambda message, *_: print(f"warning: {message}", file=sys.stderr)
            _app(arguments)(arguments, prog_name="featurealg")
    except SystemExit as stop:
        return stop.code if isinstance(stop.code, int) else 1
    except BrokenPipeError:  # As under `| head`. Python would complain again when it flushes on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except FeatureAlgError as error:
        print(f"error: {error}", file=sys.stderr)
    except OSError as error:
        print(f"error: {error.filename or 'output'}: {error.strerror or error}.", file=sys.stderr)
    except MemoryError:
        print("error: out of memory. Use a smaller space: raise --min-count or set --contexts.", file=sys.stderr)
    return 1
