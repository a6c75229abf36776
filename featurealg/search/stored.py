"""An engine in a file: its space, its postings, and what the default measure needs in either direction."""

import numpy as np

from featurealg.algebra.canonical import frozen
from featurealg.algebra.space import read_from
from featurealg.formats.archive import damage_reported
from featurealg.formats.files import PathLike
from featurealg.formats.mapped import load_mapped, mapped_space, save_mapped, space_entries
from featurealg.measures.bounds_upper import RELEVANCE, ROOT, WEIGHT
from featurealg.measures.requests import make_request
from featurealg.measures.rows import row_cache
from featurealg.search.engine import Engine
from featurealg.search.postings import Postings

_VALUES = {"posted_weights": WEIGHT, "posted_relevance": RELEVANCE, "posted_roots": ROOT}


def write(engine: Engine, path: PathLike) -> None:
    header, arrays = space_entries(engine.space)
    if engine.matrix.nnz:
        least, most = header["extremes"] = engine.extremes
        arrays |= engine.postings()._asdict()
        if least < most:  # Otherwise search only counts.
            request = make_request("bal_apinc", None, {}, engine.space.features, None)
            rows = row_cache(engine.space).prepare(request, None, None)
            arrays |= {"summary": rows.summary, "ranks": rows.ranks}
            arrays |= {name: engine.posted(kind, request, None) for name, kind in _VALUES.items()}
    save_mapped(path, "index", header, arrays)


def read(path: PathLike) -> Engine:
    header, arrays = load_mapped(path, "index")
    with damage_reported(path):
        engine = Engine(read_from(mapped_space(header, arrays), path))
        if engine.matrix.nnz:
            if header["version"] == 1:  # Each of its four classes is one tier.
                arrays |= {"positions": arrays["places"], "classes": frozen(np.arange(5))}
            engine.extremes = tuple(header["extremes"])
            engine.built = Postings(*(arrays[name] for name in Postings._fields))
        if "summary" in arrays:
            row_cache(engine.space).adopt(arrays["summary"], arrays["ranks"])
            engine.values = {kind: arrays[name] for name, kind in _VALUES.items()}
    return engine
