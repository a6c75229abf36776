"""A searcher in a file: its space, its postings, and what the default measure needs in either direction."""

from featurealg.formats.archive import damage_reported
from featurealg.formats.files import PathLike
from featurealg.formats.mapped import load_mapped, mapped_space, save_mapped, space_entries
from featurealg.measures.requests import make_request
from featurealg.measures.rows import row_cache
from featurealg.search.postings import RELEVANCE, ROOT, WEIGHT, Postings
from featurealg.search.searcher import Searcher

_VALUES = {"posted_weights": WEIGHT, "posted_relevance": RELEVANCE, "posted_roots": ROOT}


def write(searcher: Searcher, path: PathLike) -> None:
    header, arrays = space_entries(searcher.space)
    if searcher.matrix.nnz:
        least, most = header["extremes"] = searcher.extremes
        arrays |= searcher.postings._asdict()
        if least < most:  # Otherwise search only counts.
            request = make_request("bal_apinc", None, {}, searcher.space.features, None)
            rows = row_cache(searcher.space).prepare(request, None, None)
            arrays |= {"summary": rows.summary, "ranks": rows.ranks}
            arrays |= {name: searcher.posted(kind, request, None) for name, kind in _VALUES.items()}
    save_mapped(path, "index", header, arrays)


def read(path: PathLike) -> Searcher:
    header, arrays = load_mapped(path, "index")
    with damage_reported(path):
        searcher = Searcher(mapped_space(header, arrays))
        if searcher.matrix.nnz:
            searcher.extremes = tuple(header["extremes"])
            searcher.postings = Postings(*(arrays[name] for name in Postings._fields))
        if "summary" in arrays:
            row_cache(searcher.space).adopt(arrays["summary"], arrays["ranks"])
            searcher.values = {kind: arrays[name] for name, kind in _VALUES.items()}
    return searcher
