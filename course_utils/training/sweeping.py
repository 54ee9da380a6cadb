"""`sweep`: the same training from many fresh starts."""

from collections.abc import Iterator, Mapping
from threading import Event
from typing import Any

import numpy as np

from course_utils.display import ShownAsTable, TextTable, table
from course_utils.network import Network
from course_utils.recipe import Recipe, State
from course_utils.scoring import Share, interval_text, share_text
from course_utils.training.blocks import block_for
from course_utils.training.feeding import Trainer
from course_utils.training.initializers import draw_starts
from course_utils.training.job import Job, Marks
from course_utils.training.networks import Networks, run_number
from course_utils.training.recording import Recording, follow
from course_utils.training.steps import Progress, Steps, check_fits, check_work, finish
from course_utils.training.threads import THREADS, on_threads
from course_utils.validation import KERAS_BATCH_SIZE, Array, as_count


class Sweep(ShownAsTable):
    """How each run ended. The arrays have one entry for each run.

    `final_loss` and `validation_loss` come after the last update, penalties included. `accuracy`
    and `validation_accuracy` are shares of right rows by the course's rule; `keras_accuracy` and
    `validation_keras_accuracy` count as Keras does. `initial` and `trained` hold every run's
    weights, and evaluate them all at once.
    """

    def __init__(self, job: Job, runs: int) -> None:
        self.recipe: Recipe = job.recipe
        self.runs, self.epochs = runs, job.epochs
        slots, count = 1 + len(job.recipe.optimizer.slots), job.recipe.weight_count
        one_run = 8 * slots * count + 4 * job.batches.rows * sum(job.recipe.sizes)
        size = 4 * (runs * ((slots + 1) * count + 12) + THREADS * one_run)
        check_fits(
            size, f"A sweep of {runs:,} × {count:,} weights", "use fewer runs, units or rows"
        )
        check_work(job.work(runs))
        self._job, self._block = job, block_for(job, runs)
        self._values = np.zeros((slots, runs, count), np.float32)
        self.initial = Networks(job.recipe, np.empty((runs, count), np.float32))
        self.trained = Networks(job.recipe, self._values[0])
        self._marks = [
            (data, Marks(*np.empty((3, runs)))) for data in (job.data, job.validation) if data
        ]
        self.final_loss, self.accuracy, self.keras_accuracy = self._marks[0][1]
        held_out: tuple[Any, ...] = self._marks[1][1] if job.validation else (None, None, None)
        self.validation_loss, self.validation_accuracy, self.validation_keras_accuracy = held_out

    def __len__(self) -> int:
        return self.runs

    @property
    def has_target(self) -> bool:
        """Does "solved" apply? It does to a truth table, or given a `target_accuracy`."""
        return self._job.has_target

    @property
    def predicts_quantity(self) -> bool:
        """Are the targets amounts, not classes? Then only the losses mean anything."""
        return self._job.predicts_quantity

    @property
    def solved(self) -> Array:
        """Which runs reached the target accuracy on the training rows."""
        return self.accuracy >= (self._job.target_accuracy or 1)

    @property
    def diverged(self) -> Array:
        """Which runs ended with a weight or a loss that is not a finite number."""
        return ~(np.isfinite(self.final_loss) & np.isfinite(self._values[0]).all(axis=1))

    @property
    def share(self) -> float:
        """The share of runs that are solved."""
        return float(self.solved.mean())

    @property
    def interval(self) -> tuple[float, float]:
        """A 95% confidence interval for the share that endless runs would give."""
        return Share(int(self.solved.sum()), self.runs).interval

    def initial_network(self, run: int) -> Network:
        return self.initial[run]

    def trained_network(self, run: int) -> Network:
        return self.trained[run]

    def initial_model(self, run: int) -> Any:
        """A new compiled Keras model with this run's starting weights."""
        return self._job.keras_model(self._start(run_number(run, self.runs)))

    def trained_model(self, run: int) -> Any:
        """A new compiled Keras model with this run's last weights and optimiser state."""
        values = self._values[:, run_number(run, self.runs)]
        return self._job.keras_model(State(values, self._job.updates))

    def run(self, run: int, *, cancel: Event | None = None) -> Recording:
        """This run again, with its losses and snapshots. It ends on the same weights."""
        run = run_number(run, self.runs)
        return finish(follow(self._job, self._block, self._start(run), run), cancel=cancel)

    def as_table(self) -> TextTable:
        if not self.has_target:
            return self._spread_table()
        return table(
            {
                "runs": [f"{self.runs:,}"],
                "epochs": [f"{self.epochs:,}"],
                "solved": [share_text(self.share)],
                "95% interval": [interval_text(self.interval)],
            }
        )

    def _spread_table(self) -> TextTable:
        lines = {}
        for rows, (_, marks) in zip(("training", "held-out"), self._marks, strict=False):
            losses = np.sort(marks.loss)[::-1]  # NaN is the worst
            lines[f"{rows} loss"] = [f"{loss:#.3g}" for loss in _ends_and_middle(losses)]
            if not self.predicts_quantity:
                shares = _ends_and_middle(np.sort(marks.keras_accuracy))
                lines[f"{rows} accuracy"] = list(map(share_text, shares))
        columns = zip(("worst", "median", "best"), zip(*lines.values(), strict=True), strict=True)
        caption = f"{self.runs:,} runs of {self.epochs:,} epochs"
        if diverged := self.diverged.sum():
            caption += f", of which {diverged:,} diverged"
        return table({"": list(lines), **dict(columns)}, caption=caption)

    def _start(self, run: int) -> State:
        return State.untrained(self.initial.flat_weights[run], self.recipe.optimizer)

    def _steps(self) -> Steps["Sweep"]:
        firsts = range(0, self.runs, self._block.runs)
        waiting, trainer = iter(firsts), Trainer(self._job, self._block)
        threads = min(THREADS, len(firsts)) if self._block.xp.COMPILES else 0
        workers = [self._train(trainer, waiting) for _ in range(max(1, threads))]
        done = 0
        for updates in on_threads(workers) if threads else workers[0]:
            done += updates
            yield done / (len(firsts) * self._job.updates)
        return self

    def _train(self, trainer: Trainer, firsts: Iterator[int]) -> Iterator[int]:
        """Train the blocks that start at these runs, yielding each call's number of updates."""
        job = self._job
        for first in firsts:
            runs = range(first, min(first + self._block.runs, self.runs))
            block = slice(runs.start, runs.stop)
            starts = draw_starts(job.recipe, job.seed, runs)
            self.initial.flat_weights[block] = self._values[0, block] = starts
            yield from map(len, trainer.train(self._values[:, block], runs))
            for data, marks in self._marks:
                for every, own in zip(marks, job.marks(self._values[0, block], data), strict=True):
                    every[block] = own


def _ends_and_middle(ranked: Array) -> tuple[float, float, float]:
    return ranked[0], (ranked[len(ranked) // 2] + ranked[(len(ranked) - 1) // 2]) / 2, ranked[-1]


def sweep(
    model: Any,
    X: Any,
    y: Any,
    *,
    runs: int,
    epochs: int,
    batch_size: int | str | None = KERAS_BATCH_SIZE,
    shuffle: bool = True,
    seed: int = 0,
    validation_data: tuple[Any, Any] | None = None,
    validation_split: float = 0.0,
    class_weight: Mapping[int, float] | None = None,
    target_accuracy: float | None = None,
    progress: Progress = None,
    cancel: Event | None = None,
    **others: Any,
) -> Sweep:
    """Train a compiled Keras model, or a `Recipe`, from `runs` fresh starts, as `fit` would.

    Each run draws its weights from the layers' own initialisers; frozen layers keep theirs.
    `seed` fixes the starts and the order of the mini-batches, whatever `runs` is. `batch_size`
    is a number of rows, or "all". A run is solved when its share of right training rows reaches
    `target_accuracy`: by default, every row of a truth table. On a sample, the result shows the
    spread of the loss and of Keras's accuracy instead.

    Long work shows a progress bar; `progress` may instead be True, False, or a function to call
    with the share done. Setting the `cancel` event from another thread raises `Cancelled`.
    The model is left unchanged.
    """
    job = Job.of(
        model, X, y, epochs=epochs, batch_size=batch_size, shuffle=shuffle, seed=seed,
        validation_data=validation_data, validation_split=validation_split,
        class_weight=class_weight, target_accuracy=target_accuracy, **others,
    )  # fmt: skip
    result = Sweep(job, as_count(runs, "runs"))
    return finish(result._steps(), progress, cancel, job.work(runs))


def sweep_steps(model: Any, X: Any, y: Any, *, runs: int, **options: Any) -> Steps[Sweep]:
    """`sweep` in short steps."""
    return Sweep(Job.of(model, X, y, **options), as_count(runs, "runs"))._steps()
