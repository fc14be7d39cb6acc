"""Adaptive SGHMC in PyTorch: impute a mini-batch, then take a step of proximal Adam."""

import math
from typing import Any

import torch
from host import Turn
from sampler import Sampler, loss, read_layers, with_ones
from torch import Tensor

BETA1, BETA2, EPSILON = 0.9, 0.99, 1e-3
CHUNK = 1 << 15  # parameters for each thread that are updated together, so that they stay in cache


class ProximalAdam:
    """Adam followed by the Lasso's soft threshold, on layers that lie in one vector."""

    def __init__(self, start: list[Tensor], settings: dict[str, Any], threads: int) -> None:
        self.settings = settings
        sizes = [layer.numel() for layer in start]
        state = torch.zeros(5, sum(sizes))
        self.layers, self.gradients, rates = (
            [part.view_as(layer) for part, layer in zip(vector.split(sizes), start, strict=True)]
            for vector in state[:3]
        )
        penalized, end = [], 0
        for layer, weights, rate in zip(start, self.layers, rates, strict=True):
            weights.copy_(layer)
            rate[:-1] = settings["Rate"] * math.sqrt(min(1, 32 / (len(layer) - 1)))
            rate[-1] = settings["Rate"]
            penalized.append((end, end + layer[:-1].numel()))
            end += layer.numel()

        size = CHUNK * threads
        scratch, self.zero, self.chunks = torch.empty(size), torch.zeros(()), []
        for first in range(0, end, size):
            w, g, rate, m, v = state[:, first : first + size]
            spans = [g[max(a - first, 0) : max(b - first, 0)] for a, b in penalized]
            self.chunks.append((w, g, rate, m, v, scratch[: len(w)], [s for s in spans if len(s)]))

    def update(self, k: int) -> None:
        """Take step k, given the log likelihood's gradients summed over the batch."""
        batch = self.settings["Batch"]
        unbias1, root2 = 1 / (1 - BETA1 ** (k + 1)), math.sqrt(1 - BETA2 ** (k + 1))
        factor = 0.1 ** (k / self.settings["Steps"]) * unbias1 * root2
        threshold = self.settings["Lasso"] * batch / unbias1
        for w, g, rate, m, v, h, spans in self.chunks:
            m.lerp_(g, 1 - BETA1)
            v.mul_(BETA2).addcmul_(g, g, value=1 - BETA2)
            torch.div(rate, torch.sqrt(v, out=h).add_(EPSILON * batch * root2), out=h)
            # In units of its own step, every weight has the same threshold.
            torch.addcdiv(m, w, h, value=1 / factor, out=g)
            for span in spans:
                torch.nn.functional.softshrink(span, threshold, out=span)
            torch.addcmul(self.zero, g, h, value=factor, out=w)


def train(
    turn: Turn, sampler: Sampler, adam: ProximalAdam, sources: list[tuple[Tensor, Tensor]]
) -> None:
    """Run the steps. Each source is a matrix of all rows, and the buffer for a batch of it."""
    steps, batch, rows = turn.settings["Steps"], turn.settings["Batch"], len(sources[0][0])
    below = [sampler.x_t, *sampler.read]
    products = list(zip(below, [d.T for d in sampler.deltas], adam.gradients, strict=True))

    def step(k: int, picked: Tensor) -> None:
        for source, buffer in sources:
            torch.index_select(source, 0, picked, out=buffer)
        sampler.impute()
        for read, delta, gradient in products:
            torch.mm(read, delta, out=gradient)
        adam.update(k)

    step(0, torch.randperm(rows)[:batch])
    with turn.timed(turn.settings["Epochs"]):
        deck = torch.cat(
            [torch.randperm(rows) for _ in range(math.ceil((steps - 1) * batch / rows))]
        )
        for k, picked in zip(range(1, steps), deck.split(batch), strict=False):
            step(k, picked)


def run(turn: Turn) -> float:
    x, y = with_ones(turn.tensor("x")), turn.tensor("y")
    adam = ProximalAdam(read_layers(turn), turn.settings, turn.threads)
    sampler = Sampler(adam.layers, turn.settings["Batch"], turn.settings)
    train(turn, sampler, adam, [(x, sampler.x), (y, sampler.y)])
    return loss(adam.layers, x, y, turn.settings["Class"])
