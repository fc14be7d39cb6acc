"""Prints what SciPy and scikit-learn make of temperature scaling.

The two files are headerless CSV with the logits and then the class, to fit on and to test on.
The output is the temperature, then the test rows' accuracy, NLL, Brier score and ECE.
"""

import sys

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import softmax
from scipy.stats import binned_statistic
from sklearn.metrics import accuracy_score, brier_score_loss, log_loss

fit, test = (np.loadtxt(file, delimiter=",") for file in sys.argv[1:])


def nll(temperature: float) -> float:
    return float(log_loss(fit[:, -1], softmax(fit[:, :-1] / temperature, axis=1)))


best = minimize_scalar(nll, bounds=(0.5, 10), options={"xatol": 1e-9}).x
p, y = softmax(test[:, :-1] / best, axis=1), test[:, -1]
confidence, predicted = p.max(axis=1), p.argmax(axis=1)
gaps = binned_statistic(confidence, (predicted == y) - confidence, "sum", bins=15, range=(0, 1))
ece = np.abs(gaps.statistic).sum() / len(y)
print(best, accuracy_score(y, predicted), log_loss(y, p), brier_score_loss(y, p), ece)
