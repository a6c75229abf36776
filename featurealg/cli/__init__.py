"""The command line: arguments in, tables out."""

import functools
import importlib
import io
import os
import sys
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import typer

import featurealg
from featurealg.cli.output import note
from featurealg.formats.guard import check_not_input, guarding, protect, writable
from featurealg.runtime.errors import FeatureAlgError

#: The module of each command, under its heading in the help. The module has a function of the command's name, or a
#: Typer `app` of subcommands.
_GROUPS = {
    "Sets": {
        "join": "join",
        "reduce": "reduce",
        "hierarchy": "hierarchy",
        "find": "find",
        "broader": "search",
        "narrower": "search",
        "convert": "spaces",
    },
    "Words": {"entails": "entails", "hypernyms": "hypernyms", "score": "score", "build": "build"},
    "Sentences": {"judge": "judge", "check": "check", "audit": "audit", "answer": "answer"},
    "Research": {"laws": "laws", "evaluate": "evaluate", "pairs": "evaluate", "entailer": "entailer"},
    "Set-up": {"compile": "compiling"},
}
_COMMANDS = {name: (group, module) for group, commands in _GROUPS.items() for name, module in commands.items()}
#: The parameters that name a file to write. Every other path is an input.
_OUTPUTS = ("output", "plot")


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
        group, module_name = _COMMANDS[name]
        module = importlib.import_module(f"featurealg.cli.{module_name}")
        if hasattr(module, "app"):
            commands = typer.Typer(help=module.app.info.help, no_args_is_help=True)
            for command in module.app.registered_commands:
                commands.command(command.name)(_guarded(command.callback))
            app.add_typer(commands, name=name, rich_help_panel=group)
        else:
            app.command(name, rich_help_panel=group)(_guarded(getattr(module, name)))
    return app


def _guarded(command: Callable[..., None]) -> Callable[..., None]:
    """Make a command refuse to write over what it reads: at once for its arguments, and else when it comes to write."""

    @functools.wraps(command)
    def guarded(**arguments: Any) -> None:
        with guarding():
            protect(0, "standard input")
            for name, given in arguments.items():
                for path in given if isinstance(given, list | tuple) else [given]:
                    if isinstance(path, Path) and name not in _OUTPUTS:
                        protect(Path(os.path.expanduser(path)), path)
            check_not_input(1, "standard output")
            for name in _OUTPUTS:
                if arguments.get(name) is not None:
                    writable(arguments[name])
            command(**arguments)

    return guarded


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    arguments = sys.argv[1:] if arguments is None else arguments
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A file or a pipe gets what our readers read, whatever the locale. A terminal keeps what it can show.
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="backslashreplace")
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_: note(f"warning: {message}")
            _app(arguments)(arguments, prog_name="featurealg")
    except SystemExit as stop:
        return stop.code if isinstance(stop.code, int) else 1
    except BrokenPipeError:  # As under `| head`. Python would complain again when it flushes on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except FeatureAlgError as error:
        note(f"error: {error}")
    except OSError as error:
        note(f"error: {error.filename or 'output'}: {error.strerror or error}.")
    except MemoryError:
        note("error: out of memory. Use a smaller space: raise --min-count or set --contexts.")
    return 1
