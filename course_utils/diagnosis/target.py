"""The share of rows that a model must get right: all of a table, or what noisy data allows."""

import math
from threading import Event
from typing import Any

import numpy as np

from course_utils.data.splits import some_rows
from course_utils.diagnosis.setups import ADAM
from course_utils.diagnosis.step1_labels import SPARSE, Conflicts, classes_of
from course_utils.diagnosis.step4_experiments import update_work
from course_utils.recipe import Dense, Loss, Recipe, standardising
from course_utils.scoring import is_truth_table
from course_utils.training import sweep
from course_utils.validation import Array, as_labels, as_rows

FOLDS = 4
STARTS = 2
LENGTHS = (100, 500, 2000)  # the best counts, as long training overfits and short underfits
MOST_WORK = 2e9  # of one start, in multiplications
MARGIN = 0.03


def default_target(X: Any, y: Any, *, cancel: Event | None = None) -> float:
    """1 for a truth table; otherwise a little under what a generous network gets on unseen rows."""
    X = as_rows(X)
    classes = classes_of(as_labels(y, len(X)))
    conflicts = Conflicts.of(X, classes)
    if not conflicts.is_noise:
        X, classes = X[~conflicts.outvoted], classes[~conflicts.outvoted]
        if is_truth_table(X) or not classes.any():
            return 1.0
    rows = some_rows(len(X), 10_000)
    X, classes = X[rows], classes[rows]
    seen, unseen = _reference_accuracy(X, classes, cancel)
    guessing = np.bincount(classes).max() / len(X)
    error = math.sqrt(unseen * (1 - unseen) / len(X))
    # Where no pattern carries over to unseen rows, learning can only mean fitting the seen ones.
    reached = unseen if unseen - guessing > 2 * error else seen
    margin = min(MARGIN + error, max(reached - guessing, 0) / 2)
    rounded = math.floor(100 * (reached - margin)) / 100
    return min(1.0, max(rounded, float(guessing) + 1 / len(X)))


def _reference_accuracy(X: Array, classes: Array, cancel: Event | None) -> tuple[float, float]:
    """The best mean accuracy on training rows, and on rows held out in turn."""
    output, loss = Dense(1, "sigmoid"), Loss()
    if classes.max() > 1:
        output, loss = Dense(int(classes.max()) + 1, "softmax"), Loss(SPARSE)
    layers = [Dense(32, "relu"), Dense(32, "relu"), output]
    recipe = Recipe(X.shape[1], layers, ADAM, loss, input_steps=(standardising(X),))
    lengths = [n for n in LENGTHS if n * update_work(recipe, 32) <= MOST_WORK] or LENGTHS[:1]
    seen = unseen = 0.0
    for updates in lengths:
        now_seen, now_unseen = _cross_validate(recipe, X, classes, updates, cancel)
        gain = now_unseen - unseen
        seen, unseen = max(seen, now_seen), max(unseen, now_unseen)
        if unseen > 0.99 or (unseen > 0.75 and gain < 0.01):  # it has what there is to learn
            break
    return seen, unseen


def _cross_validate(
    recipe: Recipe, X: Array, classes: Array, updates: int, cancel: Event | None
) -> list[float]:
    order = np.random.default_rng(0).permutation(len(X))
    folds = order[: len(X) // FOLDS * FOLDS].reshape(FOLDS, -1)
    scores = []
    for number, test in enumerate(folds):
        train = np.delete(folds, number, axis=0).ravel()
        result = sweep(
            recipe, X[train], classes[train], runs=STARTS, batch_size=32, seed=number,
            epochs=math.ceil(updates / math.ceil(len(train) / 32)),
            validation_data=(X[test], classes[test]), progress=False, cancel=cancel,
        )  # fmt: skip
        scores.append([result.accuracy, result.validation_accuracy])
    return np.array(scores).mean(axis=(0, 2)).tolist()
