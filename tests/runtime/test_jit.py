"""When a kernel is compiled, and who is told."""

import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

import featurealg as fa
from featurealg.runtime import jit


def new_kernel(seconds=2.0):
    return jit.kernel(seconds=seconds)(lambda x: x + 1)


@pytest.fixture(autouse=True)
def by_default(monkeypatch):
    monkeypatch.delenv("FEATUREALG_COMPILE", raising=False)


def test_small_jobs_add_up_until_compiling_pays():
    add = new_kernel()
    answers = [add.pays(0.01) for _ in range(200)]
    assert answers == sorted(answers) and 100 <= answers.index(True) <= 190  # Later, until numba is imported.
    assert new_kernel().pays(10) and not new_kernel().pays(10, new_kernel(100))


def test_a_kernel_that_is_loaded_always_pays():
    add = new_kernel()
    assert add.for_steps(1) is not add and add.for_steps(1)(1) == add(1) == 2
    assert add.for_steps(1) is add and not add.pays(0, new_kernel())


def test_the_choice_can_be_forced(monkeypatch):
    monkeypatch.setenv("FEATUREALG_COMPILE", "never")
    assert not new_kernel().pays(1e9)
    with jit.compiling("always"):
        assert new_kernel().pays(0)
    monkeypatch.setenv("FEATUREALG_COMPILE", "yes")
    with pytest.raises(fa.InputError, match="FEATUREALG_COMPILE"):
        new_kernel().pays(0)


@pytest.mark.parametrize(("terminal", "notices"), [(True, 1), (False, 0)])
def test_a_terminal_is_told_once(monkeypatch, capsys, terminal, notices):
    monkeypatch.setattr(jit, "_announced", False)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    monkeypatch.delitem(sys.modules, "ipykernel", raising=False)
    assert [new_kernel()(1), new_kernel()(2)] == [2, 3]
    assert capsys.readouterr().err.count("Compiling") == notices


class Bits(NamedTuple):
    word: np.uint64


class Unusable(NamedTuple):
    word: np.uint64


@jit.by_class
def measured(how):
    raise TypeError


measured.register(Bits, lambda how: 100 * jit.count_ones(how.word) + int(jit.trailing_zeros(how.word)))
measured.register(Unusable, lambda how: open(how.word))  # noqa: SIM115


def test_only_the_variant_in_use_is_compiled_and_instructions_agree_with_python():
    run = jit.kernel(lambda how: measured(how))
    for word, expected in ((0, 64), (40, 203), (2**63, 163)):
        assert run(Bits(np.uint64(word))) == run.function(Bits(np.uint64(word))) == expected


def python(code, **environment):
    root = Path(fa.__file__).parents[1]
    env = {**os.environ, "PYTHONPATH": str(root), **environment}
    done = subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True, timeout=280)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()[-1]


SMALL_JOBS = """
import os, sys
hooks, register = [], getattr(os, "register_at_fork", None)
os.register_at_fork = lambda **given: hooks.append(sys._getframe(1).f_globals["__name__"]) or register(**given)
import featurealg as fa
from featurealg.cli import main
space = fa.starter()
for name in fa.MEASURES:
    fa.score(space["dog"], space["animal"], name)
fa.score_pairs(space, [("dog bark", "animal sound")], compose="add")
sets = fa.Space.from_dict({"a": ["x"], "b": ["x", "y"], "c": ["z"]})
fa.join(sets, threshold=1), fa.reduce(sets), fa.entailment_graph(sets, threshold=1).transitive_reduction()
for line in ("entails dog animal", "broader dog", "hypernyms dog"):
    assert main(line.split()) == 0
print("numba" in sys.modules, [name for name in hooks if "featurealg" in name])
"""


def test_small_jobs_import_no_compiler_and_hook_no_fork(tmp_path):
    assert python(SMALL_JOBS, NUMBA_CACHE_DIR=str(tmp_path)) == "False []"


LOOP = """
import featurealg as fa
from featurealg.measures import pairs
calls, plain = [], pairs.score_uncompiled
pairs.score_uncompiled = lambda *given: calls.append(1) or plain(*given)
space = fa.starter()
rows = [(row, row + 1) for row in range(1000)]
scores = {fa.score_pairs(space, rows, "weeds_prec").tobytes() for _ in range(400)}
print(len(scores), 1 < len(calls) < 300)
"""


DENSE = """
import numpy as np, featurealg as fa
from featurealg.measures import pairs
scored, plain = [], pairs.score_uncompiled
pairs.score_uncompiled = lambda u, left, *rest: scored.append(len(left)) or plain(u, left, *rest)
space = fa.Space(np.random.default_rng(0).random((100, 1000)))
fa.score_pairs(space, np.indices((100, 100)).reshape(2, -1).T, "sbal_apinc")
print(sum(scored) < 100)
"""


def test_a_job_that_is_slower_than_its_size_suggests_is_compiled():
    assert python(DENSE) == "True"


def test_a_loop_of_small_jobs_ends_up_compiled():
    assert python(LOOP) == "1 True"
