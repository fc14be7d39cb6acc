"""scikit-learn's MLP in float32, with its penalty chosen from three values by 3-fold validation.

It stops after 10 epochs without a gain on a held-out tenth of the rows, or after 200 in all. With
more threads, as many processes share the folds.
"""

import numpy as np
from host import Turn
from joblib import Parallel, delayed
from sklearn.metrics import root_mean_squared_error
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.neural_network import MLPRegressor
from sklearn.preprocessing import StandardScaler


def run(turn: Turn) -> float:
    x, y, x_scale, y_scale = turn.array("x"), turn.array("y"), StandardScaler(), StandardScaler()
    search = GridSearchCV(
        MLPRegressor(hidden_layer_sizes=(64, 32), early_stopping=True, random_state=turn.seed),
        {"alpha": [1e-4, 1e-2, 1]},
        cv=KFold(3, shuffle=True, random_state=turn.seed),
        n_jobs=turn.threads,
    )
    # Starts the processes and their imports, outside the time.
    Parallel(turn.threads, batch_size=1)(delayed(repr)(search) for _ in range(8 * turn.threads))
    with turn.timed():
        search.fit(x_scale.fit_transform(x), np.ravel(y_scale.fit_transform(y)))
    predicted = search.predict(x_scale.transform(turn.array("test_x")))[:, None]
    return float(
        root_mean_squared_error(turn.array("test_y"), y_scale.inverse_transform(predicted))
    )
