"""A second run of `featurealg entails`, against a script that only imports numba and scipy and calls a kernel."""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from bench.common import best_seconds, parser, report, seconds

BARE = """
import numba, numpy, scipy.sparse

@numba.njit(cache=True)
def total(values):
    return values.sum()

total(numpy.ones(3))
"""


def main(data: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "bare.py").write_text(BARE)
        # Empty caches of their own make the first run a true first, and the second that of a usual install.
        environment = {**os.environ, "NUMBA_CACHE_DIR": folder, "PYTHONPYCACHEPREFIX": folder}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        entails = ["-m", "featurealg", "entails"]
        commands = {
            "bare": [f"{folder}/bare.py"],
            "words": [*entails, "dog", "animal"],
            "phrases": [*entails, "dog bark", "animal make noise"],
            "inflected phrases": [*entails, "Dogs bark", "animals make noises"],
        }
        runs = {
            name: partial(subprocess.run, [sys.executable, *words], env=environment, check=True, capture_output=True)
            for name, words in commands.items()
        }
        first = {name: seconds(run) for name, run in runs.items()}
        best = best_seconds(runs, 7)
    rows = [[name, best[name] / best["bare"], best[name], first[name]] for name in runs]
    report("featurealg entails", ["input", "times the bare script", "s", "first run s"], rows)


if __name__ == "__main__":
    main(parser(__doc__).parse_args().data)
