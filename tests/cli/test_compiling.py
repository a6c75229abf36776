import logging

import numpy as np

import featurealg as fa
from featurealg.runtime import jit


def test_a_part_that_was_compiled_leaves_nothing_for_a_large_job(run, caplog):
    done = run("compile", "scoring")
    assert (done.status, done.out.startswith("Compiled scoring into ")) == (0, True)
    space = fa.starter()
    with caplog.at_level(logging.INFO, "featurealg.compiling"), jit.compiling("always"):
        for name in fa.MEASURES:
            fa.score_pairs(space, np.arange(100).reshape(-1, 2), name, normalize="l2")
        fa.score_pairs(space, [("dog bark", "animal sound")], compose="max")
        assert not caplog.records
        jit.kernel(lambda: 1)()
        assert len(caplog.records) == 1


def test_an_unknown_part_or_an_unwritable_folder_is_refused(run, tmp_path, monkeypatch):
    assert "Did you mean 'search'" in run("compile", "serach").err
    (tmp_path / "file").touch()
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "file"))
    refused = run("compile")
    assert refused.status == 1 and "Set NUMBA_CACHE_DIR" in refused.err
