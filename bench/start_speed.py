"""The first call in a fresh environment, against a script that imports scipy and numba and compiles one loop."""

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

import featurealg as fa
from bench.common import corpus_space, parser, report

UNIT = """
import numba, numpy, scipy.sparse

@numba.njit
def total(values):
    result = 0.0
    for value in values:
        result += value
    return result

total(numpy.ones(3))
"""
COMMANDS = (
    "entails dog animal",
    "broader dog",
    "hypernyms dog",
    "join sets.gmt --threshold 0.9",
    "reduce sets.gmt",
    "hierarchy sets.gmt",
    "find sets.gmt g1&g2",
)
CALLS = (
    'fa.verdict("dog", "animal")',
    'fa.score_pairs(fa.starter(), [("dog bark", "animal sound")], compose="add")',
    'fa.Index(fa.starter()).broader("dog")',
    'fa.HypernymRanker.starter().broader("dog")',
    'fa.join(fa.load("sets.gmt"), threshold=0.9)',
)
LARGE = {
    "1,000 queries of `broader`": "s = fa.load('corpus.npz'); fa.Index(s).broader(range(0, 50_000, 50), threads=1)",
    "a million pairs": "fa.score_pairs(fa.starter(), np.random.default_rng(0).integers(10_000, size=(10**6, 2)))",
}


def write_pathways(path: Path) -> None:
    """Write 2,500 sets of about 40 genes. As in a database of pathways, many are cut from a larger one."""
    random = np.random.default_rng(0)
    popularity = 1 / np.arange(50, 10_050)
    popularity /= popularity.sum()
    sets: list[np.ndarray] = []
    for size in np.sort(random.lognormal(3.2, 1, 2500).clip(3, 1500).astype(int))[::-1]:
        if sets and random.random() < 0.5:
            sets.append(random.choice(sets[random.integers(len(sets))], size, replace=False))
        else:
            sets.append(random.choice(len(popularity), size, replace=False, p=popularity))
    path.write_text("".join(f"p{n}\t\t" + "\t".join(f"g{g}" for g in genes) + "\n" for n, genes in enumerate(sets)))


def cpu_seconds(arguments: list[str], folder: str, kernels: str) -> float:
    """Run Python with this folder of kernels. Its bytecode is kept, as an install's is."""
    root = str(Path(fa.__file__).parents[1])
    environment = {**os.environ, "NUMBA_CACHE_DIR": kernels, "PYTHONPATH": root, "OPENBLAS_NUM_THREADS": "1"}
    for name in ("PYTHONDONTWRITEBYTECODE", "FEATUREALG_COMPILE"):
        environment.pop(name, None)
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run([sys.executable, *arguments], cwd=folder, env=environment, check=True, capture_output=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def script(code: str) -> list[str]:
    return ["-c", f"import featurealg as fa, numpy as np; {code}"]


def small_jobs(folder: str) -> None:
    write_pathways(Path(folder, "sets.gmt"))
    jobs = {"the unit": ["-c", UNIT]}
    jobs |= {f"featurealg {line}": ["-m", "featurealg", *line.split()] for line in COMMANDS}
    jobs |= {call: script(call) for call in CALLS}
    rounds = [
        {name: cpu_seconds(arguments, folder, tempfile.mkdtemp(dir=folder)) for name, arguments in jobs.items()}
        for _ in range(3)
    ]
    best = {name: min(times[name] for times in rounds) for name in jobs}
    rows = [[name, seconds / best["the unit"], seconds] for name, seconds in best.items()]
    report("Small jobs, with no kernel cached", ["work", "units", "CPU s"], rows)


def large_jobs(folder: str, data: Path) -> None:
    fa.save(corpus_space(data), Path(folder, "corpus.npz"))
    rows = []
    for name, code in LARGE.items():
        kernels = tempfile.mkdtemp(dir=folder)
        unit, cold, warm, again = (
            cpu_seconds(arguments, folder, kernels) for arguments in (["-c", UNIT], *2 * [script(code)], ["-c", UNIT])
        )
        rows.append([name, (cold - warm) / ((unit + again) / 2), cold, warm])
    report("Large jobs", ["work", "units of compiling", "first run, CPU s", "second run"], rows)


def main(data: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        small_jobs(folder)
        large_jobs(folder, data)


if __name__ == "__main__":
    main(parser(__doc__).parse_args().data)
