"""The default sampler of internal/engine in PyTorch: BAOAB steps on the standardized noise.

On small networks PyTorch's time is the number of its calls, so they are few. Gradients are written
by hand, every buffer and view is made once, a row of ones folds the biases into the products, and
all hidden layers lie in one matrix, with a row for each unit, and move together.
"""

import math
from typing import Any

import torch
from host import Turn
from torch import Tensor, add, addmm, mm

tanh_backward = torch.ops.aten.tanh_backward.grad_input


def read_layers(turn: Turn) -> list[Tensor]:
    """Return the starting layers. Each has a column for each unit: its weights, then its bias."""
    return [turn.tensor(f"layer{i}") for i in range(turn.settings["Layers"])]


def with_ones(x: Tensor) -> Tensor:
    return torch.cat([x, torch.ones(len(x), 1)], 1)


class Sampler:
    """Imputes the hidden layers of the rows in x and y, under layers that change in place."""

    def __init__(self, layers: list[Tensor], rows: int, settings: dict[str, Any]) -> None:
        noise, sampler = settings["Noise"], settings["Sampler"]
        self.classes, self.sweeps = settings["Class"], sampler["Sweeps"]
        self.sd = math.sqrt(noise["Ratio"] * noise["Output"])
        self.gain = self.sd / noise["Output"]
        self.share = noise["Ratio"] * (0.5 if self.classes else 1)
        self.keep = 1 - sampler["Friction"]
        self.scale = 2 * sampler["Step"] / (1 + self.keep)

        *widths, outputs = (layer.shape[1] for layer in layers)
        self.x, self.y = torch.ones(rows, len(layers[0])), torch.empty(rows, outputs)
        self.x_t, self.y_t = self.x.T, self.y.T
        self.first, self.product = torch.empty(widths[0], rows), torch.empty(rows, widths[0])
        self.first_layer, self.product_t = layers[0], self.product.T
        self.read = [torch.ones(width + 1, rows) for width in widths]  # by the layer above
        self.units = [matrix[:-1] for matrix in self.read]
        self.up = [layer.T for layer in layers]

        self.draws = torch.empty(self.sweeps + 2, sum(widths), rows)
        self.noise, self.velocity, *self.kicks = self.draws
        self.all_kicks = self.draws[2:]
        self.delta, self.scratch = torch.empty(2, sum(widths), rows)
        self.step, self.half_step, self.by = torch.empty(3, rows)
        self.residual, self.logits = torch.empty(2, outputs, rows)
        self.noises = self.noise.split(widths)
        self.deltas = [*self.delta.split(widths), self.residual]

        self.middle = list(
            zip(self.up[1:], self.read, self.noises[1:], self.units[1:], strict=False)
        )
        down = [layer[:-1] for layer in layers[1:]]
        self.pulls = list(zip(down, self.deltas[1:], self.deltas, self.units, strict=False))[::-1]
        passes = min(outputs, 8)
        picked = torch.arange(outputs)[:, None].expand(-1, rows) % passes
        self.probes = [(picked == k).float() for k in range(passes)]

    def impute(self) -> None:
        """Leave a draw in units, and the slopes of its log likelihood in deltas."""
        mm(self.x, self.first_layer, out=self.product)  # the form in which MKL is fastest
        self.first.copy_(self.product_t)
        self.choose_steps()
        self.start()
        noise, velocity, step = self.noise, self.velocity, self.half_step
        for kick in self.kicks:
            self.forward()
            self.backward()
            add(noise, self.delta, alpha=-self.gain, out=self.scratch)
            velocity.addcmul_(self.scratch, step, value=-1)
            noise.add_(velocity, alpha=0.5)
            add(kick, velocity, alpha=self.keep, out=velocity)
            noise.add_(velocity, alpha=0.5)
            step = self.step
        self.forward()
        self.backward()

    def choose_steps(self) -> None:
        """Give each row a step from a bound on its curvature at the noise-free pass."""
        self.forward_without_noise()
        self.scratch.zero_()
        for probe in self.probes:
            self.residual.copy_(probe)
            self.differentiate()
            self.scratch.addcmul_(self.delta, self.delta, value=self.share / self.scale)
        torch.sum(self.scratch, 0, out=self.step).add_(1 / self.scale).reciprocal_()
        torch.mul(self.step, 0.5, out=self.half_step)

    def start(self) -> None:
        """Draw the noise, the velocity and every sweep's kick at once."""
        step, by = self.step, self.by
        self.draws.normal_()
        self.velocity.mul_(torch.addcmul(step, step, step, value=-0.25, out=by).sqrt_())
        self.all_kicks.mul_(torch.mul(step, 1 - self.keep**2, out=by).sqrt_())

    def forward_without_noise(self) -> None:
        torch.tanh(self.first, out=self.units[0])
        for weights, below, _, units in self.middle:
            mm(weights, below, out=units).tanh_()

    def forward(self) -> None:
        add(self.first, self.noises[0], alpha=self.sd, out=self.units[0]).tanh_()
        for weights, below, noise, units in self.middle:
            addmm(noise, weights, below, beta=self.sd, out=units).tanh_()
        self.compare()

    def compare(self) -> None:
        """Set the residual to the response less its fitted mean."""
        if self.classes:
            torch.softmax(mm(self.up[-1], self.read[-1], out=self.logits), 0, out=self.residual)
            torch.sub(self.y_t, self.residual, out=self.residual)
        else:
            addmm(self.y_t, self.up[-1], self.read[-1], alpha=-1, out=self.residual)

    def backward(self) -> None:
        for weights, above, delta, units in self.pulls:
            tanh_backward(mm(weights, above, out=delta), units, grad_input=delta)

    differentiate = backward  # of the output alone, where a subclass has more in its likelihood


def loss(layers: list[Tensor], x: Tensor, y: Tensor, classes: bool) -> float:
    """Return the noise-free network's mean squared error or cross-entropy. x ends in ones."""
    out = x @ layers[0]
    for layer in layers[1:]:
        out = addmm(layer[-1], out.tanh(), layer[:-1])
    if classes:
        return float(torch.nn.functional.cross_entropy(out, y))
    return float(torch.nn.functional.mse_loss(out, y))
