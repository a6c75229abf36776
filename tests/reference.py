"""Every measure from its definition, on dense lists. Ties are averaged by trying every order."""

import itertools
import math
import statistics


def orders(u, columns):
    """Yield each order of the columns that sorts u by decreasing weight."""
    blocks = itertools.groupby(sorted(columns, key=lambda i: -u[i]), key=lambda i: u[i])
    for choice in itertools.product(*(list(itertools.permutations(block)) for _, block in blocks)):
        yield [i for block in choice for i in block]


def support(u):
    return [i for i, weight in enumerate(u) if weight]


def average_precision(u, columns, is_hit, worth):
    def in_order(order):
        hits = [(rank, i) for rank, i in enumerate(order, 1) if is_hit(i)]
        return sum(found / rank * worth(i) for found, (rank, i) in enumerate(hits, 1))

    return statistics.fmean(map(in_order, orders(u, columns))) / len(columns)


def apinc(u, v):
    def relevance(i):
        return 1 - statistics.fmean(order.index(i) + 1 for order in orders(v, support(v))) / (len(support(v)) + 1)

    worth = {i: relevance(i) for i in support(v)}
    return average_precision(u, support(u), worth.__contains__, worth.get) if any(u) else 1


def sapinc(u, v):
    return average_precision(u, range(len(u)), lambda i: u[i] <= v[i], lambda i: 1)


def weeds_prec(u, v):
    return sum(x for x, y in zip(u, v, strict=True) if y) / sum(u) if any(u) else 1


def clarke_de(u, v):
    return sum(map(min, u, v)) / sum(u) if any(u) else 1


def lin(u, v):
    return sum(x + y for x, y in zip(u, v, strict=True) if x and y) / (sum(u) + sum(v) or 1)


def cosine(u, v):
    return sum(x * y for x, y in zip(u, v, strict=True)) / (math.hypot(*u) * math.hypot(*v) or 1)


def distribution(u):
    return [x / (sum(u) or 1) for x in u]


def divergence(p, q):
    return sum(x * math.log(x / y) if y else math.inf for x, y in zip(p, q, strict=True) if x)


def neg_kl(u, v, smoothing=0.01):
    p, q = ([(1 - smoothing) * x + smoothing / len(u) for x in distribution(side)] for side in (u, v))
    return -max(0, divergence(p, q)) if any(u) else 0


def neg_skew(u, v, alpha=0.99):
    p, q = distribution(u), distribution(v)
    return -divergence(p, [alpha * y + (1 - alpha) * x for x, y in zip(p, q, strict=True)])


def representativeness(u, v, smoothing=0.01):
    return 1 / (1 - neg_kl(u, v, smoothing))


def slqs(u, v, context_entropy, top=50):
    def generality(side):
        heaviest = [i for i in support(side) if sum(other > side[i] for other in side) < top]
        return statistics.median(context_entropy[i] for i in heaviest) if heaviest else 0

    return 1 - generality(u) / generality(v) if generality(v) else -math.inf if generality(u) else 0


MEASURES = {
    **{f.__name__: f for f in (weeds_prec, clarke_de, lin, cosine, apinc, sapinc, neg_kl, neg_skew, slqs)},
    "representativeness": representativeness,
    "inclusion": lambda u, v: float(set(support(u)) <= set(support(v))),
    "dominance": lambda u, v: float(all(x <= y for x, y in zip(u, v, strict=True))),
    "containment": lambda u, v: weeds_prec([bool(x) for x in u], v),
    "jaccard": lambda u, v: len(set(support(u)) & set(support(v))) / (len({*support(u), *support(v)}) or 1),
    "weeds_rec": lambda u, v: weeds_prec(v, u),
    "inv_cl": lambda u, v: math.sqrt(
        clarke_de(u, v) * sum(max(y - x, 0) for x, y in zip(u, v, strict=True)) / (sum(v) or 1)
    ),
    "cos_weeds": lambda u, v: math.sqrt(cosine(u, v) * weeds_prec(u, v)),
    "bal_prec": lambda u, v: math.sqrt(lin(u, v) * weeds_prec(u, v)),
    "bal_apinc": lambda u, v: math.sqrt(lin(u, v) * apinc(u, v)),
    "sbal_apinc": lambda u, v, **options: math.sqrt(representativeness(u, v, **options) * sapinc(u, v)),
    "neg_sapinc_deficit": lambda u, v: len(u) * (sapinc(u, v) - 1),
}
