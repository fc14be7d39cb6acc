"""Prints the test RMSE of scikit-learn's MLP for each pair of training and test files.

The files are headerless CSV with the response last and categories as indicators.
"""

import sys

import numpy as np
from sklearn.neural_network import MLPRegressor
from sklearn.preprocessing import StandardScaler


def test_rmse(train_file: str, test_file: str, seed: int) -> float:
    train, test = np.loadtxt(train_file, delimiter=","), np.loadtxt(test_file, delimiter=",")
    scaler = StandardScaler().fit(train)
    train, test = scaler.transform(train), scaler.transform(test)
    mlp = MLPRegressor(
        hidden_layer_sizes=(64, 32),
        early_stopping=True,
        n_iter_no_change=30,
        max_iter=1000,
        random_state=seed,
    ).fit(train[:, :-1], train[:, -1])
    error = mlp.predict(test[:, :-1]) - test[:, -1]
    return float(np.sqrt(np.mean(error**2)) * scaler.scale_[-1])


for seed, (train_file, test_file) in enumerate(zip(sys.argv[1::2], sys.argv[2::2], strict=True)):
    print(test_rmse(train_file, test_file, seed))
