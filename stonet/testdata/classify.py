"""Prints the test errors of logistic regression and scikit-learn's MLP for each pair of files.

The files are headerless CSV with the class last, a training and a test file in turn.
"""

import sys

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def test_errors(train_file: str, test_file: str, seed: int) -> list[float]:
    train, test = np.loadtxt(train_file, delimiter=","), np.loadtxt(test_file, delimiter=",")
    mlp = MLPClassifier(
        hidden_layer_sizes=(64, 32),
        early_stopping=True,
        n_iter_no_change=30,
        max_iter=1000,
        random_state=seed,
    )
    errors = []
    for classifier in (LogisticRegression(max_iter=1000), mlp):
        fitted = make_pipeline(StandardScaler(), classifier).fit(train[:, :-1], train[:, -1])
        errors.append(1 - fitted.score(test[:, :-1], test[:, -1]))
    return errors


for seed, (train_file, test_file) in enumerate(zip(sys.argv[1::2], sys.argv[2::2], strict=True)):
    print(*test_errors(train_file, test_file, seed))
