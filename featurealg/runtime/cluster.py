"""Running blocks of work on a Dask `distributed` client."""

import concurrent.futures
import functools
import io
import pickle
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from featurealg.runtime.blocks import Array, Block, Progress, Result
from featurealg.runtime.checks import import_extra
from featurealg.runtime.errors import FeatureAlgError, InputError

_CONNECT_SECONDS = 10


class Shared(NamedTuple):
    """A value that each worker has a copy of."""

    value: object
    slots: list[str]  # A worker's address for each of its threads.
    copies: dict[str, Any]  # Futures, by address.


@dataclass
class _Copy:
    value: Any
    size: int

    def __sizeof__(self) -> int:
        return self.size  # Dask weighs it before it moves a task away from its copy.


@contextmanager
def connect(address: str | None) -> Iterator[Any]:
    """Yield a client of the scheduler at `address`, or None without one."""
    if address is None:
        yield None
        return
    distributed = import_extra("distributed", "dask")
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"no Dask scheduler answers at {address!r}. Start one with `dask scheduler`, and give its address as "
            "tcp://HOST:PORT."
        ) from error
    with client:
        yield client


def task_slots(client: Any) -> list[str]:
    """Return a worker's address for each task that the cluster runs at once."""
    if not isinstance(client, import_extra("distributed", "dask").Client):
        raise InputError(f"client must be a distributed.Client; got {client!r}. Pass Client(address).")
    if client.status != "running":
        raise InputError(f"the Dask client is {client.status}. Connect a new one.")
    slots = [worker for worker, threads in client.nthreads().items() for _ in range(threads)]
    if not slots:
        raise InputError("the Dask cluster has no workers. Start some, and call client.wait_for_workers(n).")
    return slots


def share(client: Any, value: object, *, sent: dict[str, Any] | None = None, base: Shared | None = None) -> Shared:
    """Send a value to each worker that `sent` does not list. Where it holds `base`, the worker's copy is used.

    `client.scatter` would not do: Dask thins out its replicas between calls, and cannot restore a lost one.
    """
    slots = base.slots if base else task_slots(client)
    sent = {} if sent is None else sent
    copies = {
        worker: copy
        for worker, copy in sent.get(client.id, {}).items()
        if worker in slots and copy.status not in ("cancelled", "error")
    }
    if lacking := set(slots) - copies.keys():
        packed = _pack(value, base)
        with import_extra("dask", "dask").config.set({"distributed.admin.large-graph-warning-threshold": 2**62}):
            parcel = client.submit(functools.partial(np.asarray, packed), pure=False)
        for worker in lacking:
            copies[worker] = _submit_to(client, worker, _unpack, parcel, base.copies[worker] if base else None)
        # Were more work queued behind it, Dask could move the making of a copy to another worker.
        list(import_extra("distributed", "dask").as_completed(copies.values(), loop=client.loop))
    sent[client.id] = copies
    return Shared(value, slots, copies)


def _pack(value: object, base: Shared | None) -> Array:
    class Packer(import_extra("cloudpickle", "dask").Pickler):  # type: ignore[misc]
        if base:

            def persistent_id(self, part: object) -> str | None:
                return "base" if base and part is base.value else None

    packed = io.BytesIO()
    try:
        Packer(packed).dump(value)
    except (pickle.PicklingError, TypeError) as error:
        raise InputError(
            f"the measure or operator cannot be sent to Dask's workers ({error}). Run without a client."
        ) from error
    return np.frombuffer(packed.getbuffer(), np.uint8)


def _unpack(packed: Array, base: _Copy | None) -> _Copy:
    class Unpacker(pickle.Unpickler):
        def persistent_load(self, _: str) -> Any:
            return base and base.value

    return _Copy(Unpacker(io.BytesIO(packed.data)).load(), packed.nbytes + (base.size if base else 0))


def map_on_cluster(
    client: Any,
    work: Callable[[Any, Block], Result],
    shared: Shared,
    blocks: Sequence[Block],
    progress: Progress | None = None,
) -> list[Result]:
    """Return `work(shared.value, block)` for each block, in order."""
    futures = _submit_blocks(client, work, shared, blocks)
    return _collect(client, set(futures), futures, progress)


def reduce_on_cluster(
    client: Any,
    work: Callable[[Any, Block], Result],
    shared: Shared,
    blocks: Sequence[Block],
    merge: Callable[[Result, Result], Result],
    progress: Progress | None = None,
) -> Result:
    """Merge `work(shared.value, block)` over the blocks in a binary tree, so that only the total comes back."""
    level = _submit_blocks(client, work, shared, blocks)
    leaves = set(level)
    while len(level) > 1:
        # Merging goes before new blocks, as it frees memory.
        merged = [
            client.submit(merge, *level[at : at + 2], pure=False, priority=1) for at in range(0, len(level) - 1, 2)
        ]
        level = merged + level[2 * len(merged) :]
    total: Result = _collect(client, leaves, level, progress)[0]
    return total


def _submit_blocks(
    client: Any, work: Callable[[Any, Block], Any], shared: Shared, blocks: Sequence[Block]
) -> list[Any]:
    """Give each worker a run of neighboring blocks, so that most merges move no data."""
    workers = (shared.slots[at * len(shared.slots) // len(blocks)] for at in range(len(blocks)))
    # Within a partial, Dask does not search a block for tasks and keys.
    return [
        _submit_to(client, worker, functools.partial(_run, work, block), shared.copies[worker])
        for worker, block in zip(workers, blocks, strict=True)
    ]


def _submit_to(client: Any, worker: str, task: Callable[..., Any], *inputs: Any) -> Any:
    return client.submit(task, *inputs, pure=False, workers=[worker], allow_other_workers=True)


def _run(work: Callable[[Any, Block], Result], block: Block, copy: _Copy) -> Result:
    return work(copy.value, block)


def _collect(client: Any, pending: set[Any], wanted: list[Any], progress: Progress | None) -> list[Any]:
    """Return the results of `wanted`. Dask keeps a result while its future lives, so `pending` is emptied meanwhile."""
    distributed, total = import_extra("distributed", "dask"), len(pending)
    try:
        for future in distributed.as_completed(pending, loop=client.loop):
            pending.remove(future)
            if future.status in ("cancelled", "error"):
                future.result()
            if progress:
                progress(total - len(pending), total)
        return list(client.gather(wanted))
    except distributed.KilledWorker as error:
        raise FeatureAlgError(
            "one task ended every Dask worker that ran it, most likely for lack of memory. See the workers' logs; "
            "give them more memory or fewer threads."
        ) from error
    except (concurrent.futures.CancelledError, distributed.comm.CommClosedError) as error:
        raise FeatureAlgError("the Dask scheduler went away or canceled the work. Check it, and run again.") from error
    finally:
        for future in (*pending, *wanted):
            future.release()
