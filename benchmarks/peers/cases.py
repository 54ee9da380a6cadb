"""The work that every contender does, with Adam and cross-entropy on a sigmoid or a softmax."""

from dataclasses import dataclass
from typing import Any

import numpy as np

LEARNING_RATE = 0.01
LATER_CALLS = 5


@dataclass(frozen=True)
class Case:
    rows: int
    sizes: tuple[int, ...]
    activation: str
    runs: int
    epochs: int
    batches: int = 1
    shuffle: bool = False  # each run on its own

    @property
    def is_parity(self) -> bool:
        return bool(self.rows == 2 ** self.sizes[0])

    def data(self) -> tuple[Any, Any]:
        """The parity table if it has that many rows, or else points labelled by a simple rule."""
        if self.is_parity:
            X: Any = np.indices((2,) * self.sizes[0]).reshape(self.sizes[0], -1).T
            return X.astype("float32"), (X.sum(axis=1) % 2).astype("float32")
        X = np.random.default_rng(0).uniform(-1, 1, (self.rows, self.sizes[0]))
        if self.sizes[-1] > 1:
            return X.astype("float32"), X[:, : self.sizes[-1]].argmax(axis=1).astype("int32")
        return X.astype("float32"), (X[:, 0] * X[:, 1] > 0).astype("float32")

    def __str__(self) -> str:
        data = f"{self.rows} rows"
        if self.is_parity:
            data = "XOR" if self.rows == 4 else f"{self.sizes[0]}-bit parity"
        if self.batches > 1:
            data += f" in {self.batches}{' shuffled' * self.shuffle} batches"
        network = f"{'-'.join(map(str, self.sizes))} {self.activation}"
        return f"{data}, {network}, {self.runs:,} × {self.epochs:,}"


USUAL = Case(4, (2, 2, 1), "relu", 10_000, 1000)
GROUPS = {
    "targets": [
        USUAL,
        Case(4, (2, 8, 1), "relu", 10_000, 1000),
        Case(8, (3, 8, 1), "relu", 4000, 1000),
        Case(250, (2, 8, 8, 1), "tanh", 200, 500),
    ],
    "shapes": [
        Case(24, (2, 6, 1), "tanh", 1000, 400),
        Case(80, (3, 10, 5, 1), "relu", 300, 300),
        Case(32, (5, 12, 1), "tanh", 500, 400),
        Case(192, (2, 12, 1), "relu", 500, 60, batches=6),
        Case(4, (2, 12, 12, 12, 1), "relu", 500, 300),
        Case(1000, (8, 24, 24, 1), "relu", 20, 150),
        Case(10, (4, 100, 100, 1), "relu", 64, 200),
        Case(4, (2, 256, 256, 1), "relu", 16, 100),
    ],
    "classes": [
        Case(1280, (64, 32, 10), "relu", 20, 20, batches=40, shuffle=True),
        Case(4992, (784, 128, 10), "relu", 4, 3, batches=156, shuffle=True),
        Case(320, (8, 16, 3), "relu", 100, 60, batches=10, shuffle=True),
        Case(576, (30, 64, 32, 2), "relu", 30, 30, batches=18, shuffle=True),
        Case(2048, (20, 48, 5), "tanh", 24, 30, batches=16, shuffle=True),
        Case(800, (100, 100, 20), "relu", 10, 15, batches=50, shuffle=True),
        Case(1600, (200, 32, 4), "relu", 16, 10, batches=50, shuffle=True),
        Case(4096, (256, 64, 10), "relu", 6, 4, batches=32, shuffle=True),
        Case(160, (4, 10, 10, 3), "relu", 50, 100, batches=20, shuffle=True),
    ],
}
