"""Running blocks of work on a Dask `distributed` client."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from featurealg.runtime.blocks import Block, Progress, Result
from featurealg.runtime.checks import import_extra
from featurealg.runtime.errors import InputError


@contextmanager
def connect(address: str | None) -> Iterator[Any]:
    """Yield a client of the scheduler at `address`, or None without one."""
    if address is None:
        yield None
        return
    distributed = import_extra("distributed", "dask")
    try:
        client = distributed.Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}. Start one with `dask scheduler`.") from error
    with client:
        yield client


def task_slots(client: Any) -> int:
    """Return how many tasks the cluster runs at once."""
    if not isinstance(client, import_extra("distributed", "dask").Client):
        raise InputError(f"client must be a distributed.Client; got {client!r}. Pass Client(address).")
    slots = sum(client.nthreads().values())
    if not slots:
        raise InputError("the Dask cluster has no workers. Start some, and call client.wait_for_workers(n).")
    return int(slots)


def share(client: Any, value: object, sent: dict[Any, Any] | None = None) -> Any:
    """Send a value to every worker, unless `sent` shows that this client has, and return its future."""
    task_slots(client)
    sent = {} if sent is None else sent
    if client.id not in sent or sent[client.id].status != "finished":
        # In a list, or Dask would send a dict's items one by one.
        [sent[client.id]] = client.scatter([value], broadcast=True, hash=False)
    return sent[client.id]


def map_on_cluster(
    client: Any,
    work: Callable[[Any, Block], Result],
    shared: Any,
    blocks: Sequence[Block],
    progress: Progress | None = None,
) -> list[Result]:
    """Return `work(shared, block)` for each block, in order. `shared` comes from `share`."""
    futures = [client.submit(work, shared, block, pure=False) for block in blocks]
    _watch(client, futures, progress)
    return list(client.gather(futures))


def reduce_on_cluster(
    client: Any,
    work: Callable[[Any, Block], Result],
    shared: Any,
    blocks: Sequence[Block],
    merge: Callable[[Result, Result], Result],
    progress: Progress | None = None,
) -> Result:
    """Merge `work(shared, block)` over the blocks in a binary tree, so that only the total comes back."""
    leaves = level = [client.submit(work, shared, block, pure=False) for block in blocks]
    while len(level) > 1:
        merged = [client.submit(merge, a, b, pure=False) for a, b in zip(level[::2], level[1::2], strict=False)]
        level = merged + level[2 * len(merged) :]
    # Dask keeps a result for as long as its future lives, so each leaf is let go as it finishes.
    _watch(client, leaves, progress, release=True)
    total: Result = level[0].result()
    return total


def _watch(client: Any, futures: list[Any], progress: Progress | None, release: bool = False) -> None:
    total = len(futures)
    finished = import_extra("distributed", "dask").as_completed(futures, loop=client.loop)
    if release and total > 1:
        futures.clear()
    for done, future in enumerate(finished, 1):
        if future.status == "error":
            future.result()
        if progress:
            progress(done, total)
