import collections
import json
import os
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

import featurealg as fa
from featurealg.cli import main

settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile("thorough", settings.get_profile("quick"), derandomize=False, max_examples=2000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out, parse_constant=lambda word: pytest.fail(f"{word} is not JSON"))


@pytest.fixture
def run(capsys):
    """Run the command line in this process."""

    def run_command(*arguments):
        status = main([str(argument) for argument in arguments])
        return Outcome(status, *capsys.readouterr())

    return run_command


@pytest.fixture
def pets():
    return fa.Space.from_dict(
        {
            "dog": {"bark": 3, "fur": 2, "eat": 1},
            "cat": {"purr": 3, "fur": 2, "eat": 1},
            "animal": {"bark": 3, "purr": 3, "fur": 4, "eat": 5, "move": 2},
            "car": {"move": 3, "wheel": 4},
            "chase": {"move": 2, "bark": 1, "fur": 1},
            "follow": {"move": 3, "bark": 1, "fur": 1, "wheel": 1},
        }
    )


def pytest_terminal_summary(terminalreporter):
    skipped = terminalreporter.stats.get("skipped", [])
    if not skipped:
        return
    terminalreporter.section("skipped")
    files = collections.defaultdict(collections.Counter)
    for report in skipped:
        files[report.longrepr[2].removeprefix("Skipped: ")][report.nodeid.partition("::")[0]] += 1
    for reason, counts in files.items():
        terminalreporter.line(f"{reason}: {', '.join(f'{n} in {file}' for file, n in counts.items())}")
    terminalreporter.line("To add spaCy's English model, run: .ci/english")


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("FEATUREALG_FORBID_SKIPS") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
