"""PyTorch's float32 product, added to a matrix in place."""

import torch
from host import Turn


def run(turn: Turn) -> float:
    form, calls = turn.settings["Form"], turn.settings["Calls"]
    a, b = turn.tensor("a"), turn.tensor("b")
    a, b = a.T if form == "TN" else a, b.T if form == "NT" else b
    add = torch.zeros(a.shape[0], b.shape[1]).addmm_
    norm = float(add(a, b).double().norm())
    with turn.timed(calls):
        for _ in range(calls):
            add(a, b)
    return norm
