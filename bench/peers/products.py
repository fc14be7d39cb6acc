"""PyTorch's float32 product, added to a matrix in place.

A user is free to store each of the three matrices by rows or by columns, and MKL's speed depends on
it, so the peer tries all eight ways and keeps the fastest.
"""

import functools
import itertools
import time
from collections.abc import Callable

import torch
from host import Turn

Layout = tuple[bool, ...]
fastest: dict[tuple[int, ...], Layout] = {}


def arrange(a: torch.Tensor, b: torch.Tensor, layout: Layout) -> Callable[[], torch.Tensor]:
    """Return a function that adds the product to a matrix, which starts at zero."""
    a, b, c = (
        m.T.contiguous().T if by_columns else m.contiguous()
        for m, by_columns in zip((a, b, torch.zeros(len(a), b.shape[1])), layout, strict=True)
    )
    return functools.partial(c.addmm_, a, b)


def shortest(add: Callable[[], torch.Tensor], calls: int) -> float:
    times = []
    for _ in range(calls):
        start = time.perf_counter()
        add()
        times.append(time.perf_counter() - start)
    return min(times)


def run(turn: Turn) -> float:
    form, calls = turn.settings["Form"], turn.settings["Calls"]
    a, b = turn.tensor("a"), turn.tensor("b")
    a, b = a.T if form == "TN" else a, b.T if form == "NT" else b
    key = (*a.shape, *b.shape, turn.threads)
    if key not in fastest:
        layouts = itertools.product((False, True), repeat=3)
        fastest[key] = min(layouts, key=lambda layout: shortest(arrange(a, b, layout), calls))
    add = arrange(a, b, fastest[key])
    norm = float(add().double().norm())
    with turn.timed(calls):
        for _ in range(calls):
            add()
    return norm
