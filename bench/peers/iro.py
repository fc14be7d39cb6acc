"""IRO: impute all rows in PyTorch, then refit each unit by scikit-learn's Lasso.

Lasso.fit would check and centre the data again for each unit, so this calls the solver below it,
enet_path, with one Gram matrix for the layer. The regressions are in float64, as stonotes' are.
"""

import numpy as np
import torch
from host import Turn
from sampler import Sampler, loss, read_layers, with_ones
from sklearn.linear_model import enet_path


class Design:
    """The inputs of a layer's regressions, given with a row for each input."""

    def __init__(self, inputs: np.ndarray) -> None:
        self.means = inputs.mean(1, dtype=np.float64)
        self.centred = inputs - self.means[:, None]
        self.gram = self.centred @ self.centred.T

    def refit(self, layer: np.ndarray, targets: np.ndarray, penalty: float) -> None:
        """Start from the layer's weights, and leave the solution there."""
        means = targets.mean(1, dtype=np.float64)
        centred = targets - means[:, None]
        weights = np.array(layer[:-1].T, np.float64, order="C")
        for w, y, cross in zip(weights, centred, centred @ self.centred.T, strict=True):
            path = enet_path(
                self.centred.T,
                y,
                l1_ratio=1,
                alphas=[penalty],
                precompute=self.gram,
                Xy=cross,
                coef_init=w,
                check_input=False,
                max_iter=200,
            )
            w[:] = path[1][:, 0]
        layer[:-1], layer[-1] = weights.T, means - weights @ self.means


def run(turn: Turn) -> float:
    settings, layers = turn.settings, read_layers(turn)
    x, y = with_ones(turn.tensor("x")), turn.tensor("y")
    sampler = Sampler(layers, len(x), settings)
    sampler.x.copy_(x)
    sampler.y.copy_(y)
    inputs, steps, lasso = Design(x.numpy()[:, :-1].T), settings["Steps"], settings["Lasso"]
    averaged, sums = min((steps + 1) // 2, 100), [torch.zeros_like(layer) for layer in layers]

    def iterate(k: int) -> None:
        sampler.impute()
        latent = [torch.add(sampler.first, sampler.noises[0], alpha=sampler.sd)]
        latent += [torch.addmm(e, w, below, beta=sampler.sd) for w, below, e, _ in sampler.middle]
        below = inputs
        for layer, targets, units in zip(layers, latent, sampler.units, strict=False):
            below.refit(layer.numpy(), targets.numpy(), settings["Noise"]["Ratio"] * lasso)
            below = Design(units.numpy())
        below.refit(layers[-1].numpy(), y.numpy().T, lasso)
        if k >= steps - averaged:
            torch._foreach_add_(sums, layers)

    iterate(0)
    with turn.timed(settings["Epochs"]):
        for k in range(1, steps):
            iterate(k)
    return loss([total / averaged for total in sums], x, y, False)
