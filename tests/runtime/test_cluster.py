"""Counting, scoring and search on a real cluster of two worker processes."""

import functools
import os
import signal
import socket
import threading

import numpy as np
import pytest

import featurealg as fa
from featurealg.algebra.space import fingerprint
from featurealg.corpus import counting
from featurealg.phrases import scoring
from featurealg.runtime import cluster

distributed = pytest.importorskip("distributed")
LOOPBACK = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0", "silence_logs": 60}


@pytest.fixture(scope="module")
def client():
    with (
        # Or LocalCluster would give up on a killed worker that is slow to restart.
        pytest.importorskip("dask").config.set({"distributed.deploy.lost-worker-timeout": "1h"}),
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, processes=True, **LOOPBACK) as workers,
        distributed.Client(workers, set_as_default=False) as connected,
    ):
        yield connected


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("corpus"), np.random.default_rng(0)
    for at in range(7):  # The first is empty.
        lines = (" ".join(f"w{rank}" for rank in rng.zipf(1.3, 8)) for _ in range(100 * at))
        (folder / f"{at}.txt").write_text("\n".join(lines))
    return sorted(folder.iterdir())


@pytest.fixture(scope="module")
def space(corpus):
    return fa.ppmi(fa.count(corpus))


def assert_same_space(found, expected):
    assert fingerprint(found) == fingerprint(expected) and found.recipe == expected.recipe
    np.testing.assert_equal(vars(found.statistics), vars(expected.statistics))


@pytest.mark.parametrize("task_bytes", [2**28, 100])
def test_counts_equal_the_local_ones(client, corpus, monkeypatch, task_bytes):
    monkeypatch.setattr(counting, "_MOST_BYTES_PER_TASK", task_bytes)
    steps = []
    found = fa.count(corpus, window=2, client=client, progress=lambda *step: steps.append(step))
    assert_same_space(found, fa.count(corpus, window=2))
    assert steps == sorted(steps) and steps[-1][0] == steps[-1][1] and len(steps) >= 4


def test_lemmas_are_pooled_across_workers_and_paths_may_be_relative(client, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a").write_text("Dogs bark.")
    (tmp_path / "b").write_text("A dog barked.")
    found = fa.count(["a", "b"], min_count=2, lemmatize="en", client=client)
    assert list(found.words) == ["bark", "dog"] and found.matrix.toarray().tolist() == [[0, 2], [2, 0]]


def test_results_are_merged_in_a_tree(client):
    tree = cluster.reduce_on_cluster(client, max, cluster.share(client, 0), range(5), lambda *parts: parts)
    assert tree == (((0, 1), (2, 3)), 4)


@pytest.mark.parametrize(("measure", "options"), [("bal_apinc", {}), ("slqs", {}), ("cosine", {"normalize": "l1"})])
def test_scores_equal_the_local_ones(client, space, monkeypatch, measure, options):
    monkeypatch.setattr(scoring, "_PAIRS_PER_TASK", 64)
    rows = np.random.default_rng(0).integers(len(space), size=(300, 2))
    phrases = [(f"{space.words[i]} w1", space.words[j]) for i, j in rows] + [("w1", "unheard")]
    for pairs, how in [(rows, {}), (rows[:0], {}), (phrases, {"compose": "add", "unknown": "nan"})]:
        expected = fa.score_pairs(space, pairs, measure, **how, **options)
        np.testing.assert_array_equal(fa.score_pairs(space, pairs, measure, client=client, **how, **options), expected)


def test_models_and_local_functions_compose_on_the_workers(client, pets):
    model = fa.VerbModel(pets, [("dog", "chase", "", 2), ("animal", "follow", "", 1)], "projective", pattern="sv")
    pairs = [("dog chase", "animal follow"), ("cat follow", "dog chase")]
    for compose in (model, lambda words: pets[words[0]] + pets[words[1]]):
        expected = fa.score_pairs(pets, pairs, compose=compose).tolist()
        assert fa.score_pairs(pets, pairs, compose=compose, client=client).tolist() == expected


@pytest.mark.parametrize("direction", ["broader", "narrower"])
def test_hits_equal_the_local_ones(client, space, direction):
    find = getattr(fa.Index(space), direction)
    for queries, options in [(space.words[:41], {"skip_frequent": 3}), (space.matrix[:1], {"k": len(space) + 2})]:
        found, expected = find(queries, client=client, **options), find(queries, **options)
        np.testing.assert_equal(vars(found), vars(expected))


def test_a_worker_keeps_one_copy_of_a_space_for_every_call(client, pets, tmp_path):
    log = tmp_path / "copies"

    def compose(words):
        with log.open("a") as lines:
            print(os.getpid(), pets._caches.setdefault("mark", os.urandom(8).hex()), file=lines)
        return pets[words[0]]

    for _ in range(3):
        fa.score_pairs(pets, [("dog chase", "cat chase")] * 5, compose=compose, client=client)
        fa.Index(pets).broader(["dog", "cat", "car"], client=client)
        client.amm.run_once()  # It drops spare replicas, by default every two seconds.
    copies = dict(map(str.split, set(log.read_text().splitlines())))
    assert len(copies) == len(set(log.read_text().splitlines())) == 2 and str(os.getpid()) not in copies


def test_errors_on_a_worker_are_those_of_a_local_run(client, corpus, pets, tmp_path):
    (tmp_path / "latin.txt").write_bytes(b"caf\xe9 au lait")
    with pytest.raises(fa.FormatError, match=r"latin\.txt is not UTF-8"):
        fa.count([*corpus, tmp_path / "latin.txt"], client=client)
    with pytest.raises(fa.InputError, match="corpus is empty"):
        fa.count(corpus[0], client=client)
    with pytest.raises(fa.UnknownWordError, match="'dgo'"):
        fa.score_pairs(pets, [("dog", "cat"), ("dgo", "cat")], client=client)
    with pytest.warns(fa.EmptyPremiseWarning, match="3") as caught:
        fa.score_pairs(pets, [("dog car", "cat")] * 3, compose="multiply", client=client)
    assert [warning.category for warning in caught].count(fa.EmptyPremiseWarning) == 1
    lock = threading.Lock()
    with pytest.raises(fa.InputError, match="cannot be sent"):
        fa.score_pairs(pets, [("dog car", "cat")], compose=lambda words: lock, client=client)


def test_the_commands_take_a_scheduler(client, run, corpus, space, tmp_path):
    there, path = ("--scheduler", client.scheduler.address), tmp_path / "space.npz"
    assert run("build", *corpus, "-o", path, *there).status == 0
    assert_same_space(fa.load(path), space)
    (tmp_path / "pairs.csv").write_text("w1,w2\nw3,w1\nw2,unheard\n")
    for command in (["score", tmp_path / "pairs.csv"], ["broader", "w5", "w6"], ["narrower", "w5"]):
        with distributed.get_task_stream(client) as stream:
            found = run(*command, "--space", path, "--json", *there)
        assert stream.data and found.json == run(*command, "--space", path, "--json").json


@pytest.mark.parametrize("scheme", ["tcp", "typo"])
def test_an_address_without_a_scheduler(run, monkeypatch, scheme):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        status, _, err = run("broader", "dog", "--scheduler", f"{scheme}://127.0.0.1:{silent.getsockname()[1]}")
    assert status == 1 and "no Dask scheduler answers" in err


def test_clients_that_cannot_work(corpus):
    with pytest.raises(fa.InputError, match=r"must be a distributed\.Client"):
        fa.count(corpus, client="an address")
    with (
        distributed.LocalCluster(n_workers=0, **LOOPBACK) as empty,
        distributed.Client(empty, set_as_default=False) as client,
        pytest.raises(fa.InputError, match="no workers"),
    ):
        fa.count(corpus, client=client)
    with pytest.raises(fa.InputError, match="client is closed"):
        fa.count(corpus, client=client)


@pytest.mark.parametrize("step", ["_survey_shard", "_count_shard"])
def test_a_worker_killed_in_the_middle_of_a_count_changes_nothing(client, corpus, space, tmp_path, monkeypatch, step):
    def dying(shared, shard):
        from featurealg.corpus import counting as unpatched

        result = getattr(unpatched, step)(shared, shard)
        if shard == 4 and not (tmp_path / "killed").exists():
            (tmp_path / "killed").write_text(str(os.getpid()))
            os.kill(os.getpid(), signal.SIGKILL)
        return result

    expected, pairs = fa.count(corpus), [("w1", "w2"), ("w2", "w1"), ("w3", "w1")]
    scores = fa.score_pairs(space, pairs, client=client).tolist()
    monkeypatch.setattr(counting, "_MOST_BYTES_PER_TASK", 100)
    monkeypatch.setattr(counting, step, dying)
    assert_same_space(fa.count(corpus, client=client), expected)
    client.wait_for_workers(2, timeout=120)
    assert int((tmp_path / "killed").read_text()) not in client.run(os.getpid).values()
    assert fa.score_pairs(space, pairs, client=client).tolist() == scores


def test_a_task_that_ends_every_worker_is_reported(client):
    def allow_failures(n, dask_scheduler):
        dask_scheduler.allowed_failures = n

    client.run_on_scheduler(allow_failures, 0)
    with pytest.raises(fa.FeatureAlgError, match="lack of memory"):
        cluster.map_on_cluster(client, lambda *_: os._exit(1), cluster.share(client, None), [0])
    client.run_on_scheduler(allow_failures, 3)
    client.wait_for_workers(2, timeout=120)


@pytest.mark.parametrize("wrap", [fa.measure, lambda function: function])
def test_a_users_measure_and_operator_run_on_the_workers(client, pets, wrap):
    own, operator = wrap(lambda u, v: len(u.weights) / v.weights.sum()), fa.operator(lambda u, v: u + u * v)
    pairs = [("dog chase", "animal follow"), ("cat", "car")]
    here, there = (fa.score_pairs(pets, pairs, own, compose=operator, client=where) for where in (None, client))
    assert here.tolist() == there.tolist()
    here, there = (fa.Index(pets).broader(["dog", "car"], own, k=3, client=where) for where in (None, client))
    assert here.scores.tolist() == there.scores.tolist() and here.words == there.words
    assert there.scores[0, 0] == fa.score(pets["dog"], pets["chase"], own) == 3 / 4


@pytest.mark.parametrize("contexts", ["patterns", "dependency"])
def test_every_source_of_contexts_counts_on_the_cluster(client, tmp_path, contexts):
    for name in ("cats", "dogs", "owls"):
        words = enumerate(["pets", "such", "as", name], 1)
        lines = (f"{at}\t{word}\t_\t_\t_\t_\t{at - 1}\tdep\t_\t_\n" for at, word in words)
        (tmp_path / f"{name}.conllu").write_text("".join(lines) + "\n")
    count = functools.partial(fa.count, sorted(tmp_path.iterdir()), contexts=contexts, min_count=1)
    found = count(client=client)
    assert found["owls"].support
    assert_same_space(found, count())
