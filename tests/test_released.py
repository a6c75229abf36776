"""What the first release promised is still there. `python -m tests.test_released` prints what is promised now."""

import importlib
import inspect
import json
import pkgutil
from pathlib import Path

import typer

import featurealg as fa
from featurealg import cli

RELEASED = Path(__file__).parent / "stored" / "surface-1.json"
#: Users were never meant to make these themselves.
MADE_BY_THE_LIBRARY = ("Explanation", "laws.Law", "laws.Result", "laws.Report", "evaluation.Report")


def parameters(value):
    """Return the parameters that go by position, and then the others by name, each with its default."""
    try:
        listed = inspect.signature(value).parameters.values()
    except (TypeError, ValueError):
        return None
    simple = str | int | float | tuple | None
    spelled = {p: f"{p.name}={p.default!r}" if isinstance(p.default, simple) else p.name for p in listed}
    by_name = [text for p, text in spelled.items() if p.kind == p.KEYWORD_ONLY]
    return [[text for p, text in spelled.items() if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)], by_name]


def surface():
    found = {}
    for prefix in ("", "evaluation.", "laws.", "qa.", "strategies."):
        module = importlib.import_module(f"featurealg.{prefix}".rstrip("."))
        for name in module.__all__:
            value = getattr(module, name)
            found[prefix + name] = None if prefix + name in MADE_BY_THE_LIBRARY else parameters(value)
            for member in dir(value) if inspect.isclass(value) else ():
                owner = next(kind for kind in value.__mro__ if member in vars(kind) or kind is object)
                if member[0] != "_" and owner.__module__.startswith("featurealg"):
                    found[f"{prefix}{name}.{member}"] = parameters(getattr(value, member))
    waiting = [("featurealg", typer.main.get_command(cli._app([])))]
    for name, command in waiting:
        waiting += [(f"{name} {word}", each) for word, each in getattr(command, "commands", {}).items()]
        found[name] = [[], [flag for each in command.params for flag in each.opts if flag.startswith("-")]]
    return found | {module.name: None for module in pkgutil.walk_packages(fa.__path__, "featurealg.")}


def test_released_names_arguments_and_flags_remain():
    now, lost = surface(), []
    for name, promised in json.loads(RELEASED.read_text()).items():
        if name not in now:
            lost.append(name)
        elif promised:
            # An argument may have gained a default.
            by_position, by_name = now[name]
            kept = [
                new if "=" in old else new.partition("=")[0] for old, new in zip(promised[0], by_position, strict=False)
            ]
            if kept != promised[0] or not set(promised[1]) <= {*by_position, *by_name}:
                lost.append((name, promised, now[name]))
    assert lost == []


if __name__ == "__main__":
    print("{\n" + ",\n".join(f"{json.dumps(name)}: {json.dumps(value)}" for name, value in surface().items()) + "\n}")
