"""K-StoNet with one hidden layer: imputation in PyTorch, and scikit-learn's SVR for each unit.

The authors let every SVR compute its own kernel values, in fitting and again in predicting. With
the setting Shared, one Gram matrix serves all units and epochs. Units are fitted on threads.
"""

import math
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import torch
from host import Turn
from sklearn.linear_model import Lasso
from sklearn.svm import SVR
from torch import Tensor


def kernel(a: Tensor, b: Tensor, gamma: float) -> Tensor:
    return torch.cdist(a, b).square_().mul_(-gamma).exp_()


def uniform(inputs: int, *shape: int) -> Tensor:
    return torch.empty(shape).uniform_(-1, 1) / math.sqrt(inputs)


def impute(fitted: Tensor, y: Tensor, w: Tensor, b: float, settings: dict[str, Any]) -> Tensor:
    """Draw the hidden layer, starting from the SVRs' fitted values."""
    step, friction = settings["Steps"][0], settings["Friction"]
    pull, target = w * (step / settings["Variances"][0]), y - b
    offset, velocity = torch.zeros(2, *fitted.shape)
    for kick in torch.randn(settings["Sweeps"], *fitted.shape) * math.sqrt(2 * friction * step):
        units = torch.add(fitted, offset).tanh_()
        force = torch.outer(torch.addmv(target, units, w, alpha=-1), pull)
        kick.add_(torch.ops.aten.tanh_backward(force, units))
        kick.add_(offset.hardshrink(settings["Epsilon"]).sign_(), alpha=-step * settings["C"])
        offset += torch.add(kick, velocity, alpha=1 - friction, out=velocity)
    return fitted + offset


class KernelLayer:
    """An SVR for each unit."""

    def __init__(self, x: Tensor, settings: dict[str, Any]) -> None:
        self.settings, self.shared = settings, settings["Shared"]
        self.inputs = (kernel(x, x, settings["Gamma"]) if self.shared else x).double().numpy()
        self.coefficients = np.zeros((len(x), settings["Hidden"][0]))
        self.biases = np.zeros(settings["Hidden"][0])

    def refit(self, unit: int, target: np.ndarray) -> np.ndarray:
        """Return the unit's new fitted values."""
        svr = SVR(
            kernel="precomputed" if self.shared else "rbf",
            gamma=self.settings["Gamma"],
            C=self.settings["C"],
            epsilon=self.settings["Epsilon"],
            tol=self.settings["Tolerance"],
        ).fit(self.inputs, target)
        self.coefficients[:, unit] = 0
        self.coefficients[svr.support_, unit] = svr.dual_coef_[0]
        self.biases[unit] = svr.intercept_[0]
        if self.shared:
            return self.inputs @ self.coefficients[:, unit] + self.biases[unit]
        return svr.predict(self.inputs)


def run(turn: Turn) -> float:
    settings, x, y = turn.settings, turn.tensor("x"), turn.tensor("y").ravel()
    units = settings["Hidden"][0]
    lasso = Lasso(alpha=settings["Lasso"], precompute=True, warm_start=True)
    with ThreadPoolExecutor(turn.threads) as pool, turn.timed(settings["Count"]):
        layer = KernelLayer(x, settings)
        fitted, w, b = x @ uniform(x.shape[1], x.shape[1], units), uniform(units, units), 0.0
        for _ in range(settings["Epochs"]):
            latent = impute(fitted, y, w, b, settings)
            columns = pool.map(layer.refit, range(units), latent.T.double().numpy())
            fitted = torch.from_numpy(np.column_stack(list(columns))).float()
            lasso.fit(latent.tanh().double().numpy(), y.double().numpy())
            w, b = torch.from_numpy(lasso.coef_).float(), float(lasso.intercept_)
    sums = kernel(turn.tensor("test_x"), x, settings["Gamma"]).numpy() @ layer.coefficients
    predicted = lasso.predict(np.tanh(sums + layer.biases))
    return float(np.mean((predicted - turn.array("test_y").ravel()) ** 2))
