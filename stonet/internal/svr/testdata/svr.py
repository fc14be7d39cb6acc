"""Reads a problem as JSON and prints scikit-learn's solution for each unit's targets."""

import json
import sys

import numpy as np
from sklearn.svm import SVR

problem = json.load(sys.stdin)
x, new = np.array(problem["X"]), np.array(problem["New"])
solutions = []
for target in problem["Targets"]:
    svr = SVR(gamma=problem["Gamma"], C=problem["C"], epsilon=problem["Epsilon"], tol=1e-6)
    svr.fit(x, target, sample_weight=problem["Weights"])
    beta = np.zeros(len(x))
    beta[svr.support_] = svr.dual_coef_[0]
    solutions.append({"Beta": beta.tolist(), "Predicted": svr.predict(new).tolist()})
json.dump(solutions, sys.stdout)
