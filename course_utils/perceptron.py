"""The perceptron learning rule, with a record of every update."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from course_utils.display import ShownAsTable, TextTable, show_value, table
from course_utils.network import Network, Run
from course_utils.validation import Array, as_binary_data, as_count, as_positive


class Update(NamedTuple):
    """One mistake, and the weights and bias after its correction. Epochs count from 1."""

    epoch: int
    row: int
    weights: Array
    bias: float


def train_perceptron(
    X: Any, y: Any, learning_rate: float = 1.0, epochs: int = 10
) -> "PerceptronRun":
    """Train one threshold unit from zero weights, row by row, until an epoch has no mistake."""
    X, y = as_binary_data(X, y)
    learning_rate = as_positive(learning_rate, "learning_rate")
    epochs = as_count(epochs, "epochs")

    weights, bias = np.zeros(X.shape[1]), 0.0
    updates: list[Update] = []
    mistakes: list[int] = []  # one count for each epoch
    for epoch in range(1, epochs + 1):
        count = 0
        for number, (row, target) in enumerate(zip(X, y.tolist(), strict=True)):
            output = 1 if row.dot(weights) + bias > 0 else 0
            error = target - output
            if error != 0:
                weights = weights + learning_rate * error * row
                bias = bias + learning_rate * error
                updates.append(Update(epoch, number, weights, bias))
                count += 1
        mistakes.append(count)
        if count == 0:
            break
    return PerceptronRun(X, y, updates, mistakes)


class PerceptronRun(ShownAsTable, Run):
    """A trained perceptron: a `Run` from zero weights with one step for each update."""

    step_name = "update"
    loss_name = "rows wrong"

    def __init__(self, X: Array, y: Array, updates: list[Update], mistakes: list[int]) -> None:
        self.X, self.y = X, y
        self.updates = updates
        self.mistakes = mistakes
        self.steps = range(len(updates) + 1)
        self._states = [Update(0, 0, np.zeros(X.shape[1]), 0.0), *updates]
        self.weights, self.bias = self._states[-1].weights, self._states[-1].bias

    @property
    def converged(self) -> bool:
        """Did the last epoch pass with no mistake?"""
        return self.mistakes[-1] == 0

    def predict(self, X: Any) -> Array:
        """0 or 1 for each row. A sum of exactly zero gives 0."""
        return self.network.predict(X).astype(int)

    @property
    def networks(self) -> Sequence[Network]:  # type: ignore[override]
        return _OnDemand(self.steps, self._network_after)

    @property
    def notes(self) -> Sequence[str]:  # type: ignore[override]
        return _OnDemand(self.steps, self._note_on)

    @cached_property
    def losses(self) -> Array:  # type: ignore[override]
        return self.losses_at(self.steps)

    def losses_at(self, steps: Iterable[int]) -> Array:
        """How many rows are wrong after each of these updates. Each takes a pass over the rows."""
        states, targets = (self._states[step] for step in steps), self.y == 1
        wrong = ((self.X @ state.weights + state.bias > 0) != targets for state in states)
        return np.array(list(map(np.count_nonzero, wrong)))

    def _network_after(self, step: int) -> Network:
        return Network.neuron(self._states[step].weights, self._states[step].bias)

    def _note_on(self, step: int) -> str:
        if step == 0:
            return "start: all zero"
        epoch, row, *_ = self._states[step]
        target = self.y[row]
        return f"epoch {epoch}: row {show_value(self.X[row])} gave {1 - target}, target {target}"

    def as_table(self) -> TextTable:
        rows = [update.row for update in self.updates]
        columns: dict[str, Any] = {
            "update": self.steps[1:],
            "epoch": [update.epoch for update in self.updates],
            "row": self.X[rows],
            "target": self.y[rows],
            "output": 1 - self.y[rows],
        }
        for index in range(self.X.shape[1]):
            columns[f"new w{index + 1}"] = [update.weights[index] for update in self.updates]
        columns["new bias"] = [update.bias for update in self.updates]
        epochs = len(self.mistakes)
        if self.converged:
            return table(columns, 2, f"Learned: epoch {epochs} had no mistake")
        return table(columns, 2, f"Not learned: epoch {epochs}, the last, still had mistakes")


class _OnDemand(Sequence[Any]):
    """An item for each step, made when it is asked for: a long run has a great many steps."""

    def __init__(self, steps: Sequence[int], make: Callable[[int], Any]) -> None:
        self._steps, self._make = steps, make

    def __len__(self) -> int:
        return len(self._steps)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return list(map(self._make, self._steps[index]))
        return self._make(self._steps[index])

    def __repr__(self) -> str:
        return repr(self[:])
