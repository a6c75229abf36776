"""The kernel cache, and forks. Each case runs in a fresh process, on a copy of the runtime with one tiny kernel."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import featurealg as fa
from featurealg.runtime.jit import compiling

PROBE = """
import logging
logging.basicConfig(format="%(message)s")
logging.getLogger("featurealg").setLevel("INFO")
from featurealg.probe import answer
print(answer(1))
"""


def python(code, folder, kernels=""):
    env = {**os.environ, "PYTHONPATH": str(folder), "PYTHONDONTWRITEBYTECODE": "1"}
    env |= {"NUMBA_CACHE_DIR": kernels, "FEATUREALG_COMPILE": "always"}
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=folder, env=env, capture_output=True, text=True, timeout=200
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip(), "compiling" in done.stderr


@pytest.fixture
def package(tmp_path):
    root = tmp_path / "featurealg"
    shutil.copytree(
        Path(fa.__file__).parent / "runtime", root / "runtime", ignore=shutil.ignore_patterns("__pycache__")
    )
    (root / "__init__.py").touch()
    (root / "constant.py").write_text("STEP = 1\n")
    start = "from featurealg.runtime.jit import device, kernel\n"
    (root / "helper.py").write_text(
        f"{start}from featurealg.constant import STEP\n@device\ndef add(x): return x + STEP"
    )
    (root / "probe.py").write_text(
        f"{start}from featurealg import helper\n@kernel\ndef answer(x): return helper.add(x)"
    )
    return root


def test_a_stale_or_damaged_kernel_is_compiled_again(package):
    assert [python(PROBE, package.parent) for _ in range(2)] == [("2", True), ("2", False)]
    (package / "constant.py").write_text("STEP = 2\n")
    assert python(PROBE, package.parent) == ("3", True)
    (file,) = package.glob("__pycache__/*.nbc")
    stored = bytearray(file.read_bytes())
    stored[len(stored) // 2] ^= 1
    file.write_bytes(stored)
    assert [python(PROBE, package.parent) for _ in range(2)] == [("3", True), ("3", False)]


def test_kernels_run_when_the_cache_cannot_be_written(package):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))"
    assert python(limit + PROBE, package.parent) == ("2", True)
    assert not list(package.glob("__pycache__/*"))


FORKS = """
import os, signal, threading, time
import numpy as np
import featurealg as fa

space = fa.Space(np.random.default_rng(0).random((1500, 1000)))
pairs = np.arange(1500).reshape(-1, 2)
first = threading.Thread(target=lambda: fa.score_pairs(space, pairs))
first.start()
children = []
while first.is_alive() and len(children) < 6:
    time.sleep(0.1)
    if not (child := os.fork()):
        signal.alarm(100)
        os._exit(int(not 0 < fa.score_pairs(space, pairs[:1])[0] < 1))
    children.append(child)
print({os.waitpid(child, 0)[1] for child in children})
"""


def test_a_fork_during_the_first_call_does_not_hang():
    with compiling("always"):
        fa.score_pairs(fa.Space([[1]]), [(0, 0)])  # So that the children find the kernels on disk.
    assert python(FORKS, Path(fa.__file__).parents[1], os.environ.get("NUMBA_CACHE_DIR", ""))[0] == "{0}"
