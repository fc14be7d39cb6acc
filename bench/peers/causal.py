"""Adaptive SGHMC on a network of three hidden layers whose second starts with the treatment."""

from typing import Any

import torch
from host import Turn
from sampler import Sampler, read_layers, tanh_backward, with_ones
from sghmc import ProximalAdam, train
from torch import Tensor, add, addmm, mm


class TreatmentSampler(Sampler):
    """The treatment's unit is a logit without noise, and passes 2A - 1 up.

    As tanh has no slope where its value is 1 or -1, no gradient comes down through that unit.
    """

    def __init__(self, layers: list[Tensor], rows: int, settings: dict[str, Any]) -> None:
        super().__init__(layers, rows, settings)
        self.treated, self.sign, self.propensity = torch.empty(3, rows)
        self.unit, self.unit_noise = self.units[1][0], self.noises[1][0]
        self.unit_delta = self.deltas[1][0]

    def forward_without_noise(self) -> None:
        torch.tanh(self.first, out=self.units[0])
        mm(self.up[1], self.read[0], out=self.units[1]).tanh_()
        self.unit.copy_(self.sign)
        mm(self.up[2], self.read[1], out=self.units[2]).tanh_()

    def forward(self) -> None:
        add(self.first, self.noises[0], alpha=self.sd, out=self.units[0]).tanh_()
        self.unit_noise.zero_()
        addmm(self.noises[1], self.up[1], self.read[0], beta=self.sd, out=self.units[1])
        torch.sigmoid(self.unit, out=self.propensity)
        self.units[1].tanh_()
        self.unit.copy_(self.sign)
        addmm(self.noises[2], self.up[2], self.read[1], beta=self.sd, out=self.units[2]).tanh_()
        self.compare()

    def backward(self) -> None:
        for weights, above, delta, units in self.pulls:
            tanh_backward(mm(weights, above, out=delta), units, grad_input=delta)
            if delta is self.deltas[1]:
                torch.sub(self.treated, self.propensity, out=self.unit_delta)


def run(turn: Turn) -> float:
    x, y, treated = with_ones(turn.tensor("x")), turn.tensor("y"), turn.tensor("side")[:, 0]
    adam = ProximalAdam(read_layers(turn), turn.settings, turn.threads)
    s = TreatmentSampler(adam.layers, turn.settings["Batch"], turn.settings)
    train(turn, s, adam, [(x, s.x), (y, s.y), (treated, s.treated), (2 * treated - 1, s.sign)])

    first, second, third, output = adam.layers
    units = (with_ones((x @ first).tanh()) @ second).tanh()
    units[:, 0] = 2 * treated - 1
    return float(((with_ones((with_ones(units) @ third).tanh()) @ output - y) ** 2).mean())
