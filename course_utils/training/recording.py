"""`record`: one training run, with its losses and snapshots."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import compress
from threading import Event
from typing import Any

import numpy as np

from course_utils.network import Run
from course_utils.recipe import Reading, Recipe, State
from course_utils.training.blocks import block_for, with_history
from course_utils.training.feeding import Trainer
from course_utils.training.initializers import draw_starts
from course_utils.training.job import Job
from course_utils.training.loop import Block
from course_utils.training.networks import Networks
from course_utils.training.steps import Progress, Steps, check_fits, check_work, finish
from course_utils.validation import KERAS_BATCH_SIZE, Array

SNAPSHOTS = 60
CANDIDATES = 1000  # epochs whose weights are kept until the snapshots are chosen


class Recording(Run):
    """A `Run` that can also give its Keras models.

    `losses` and `validation_losses` have one value an epoch, as `fit` logs them: the first is
    met during the epoch and the second after it. `final_loss`, `accuracy` and
    `validation_accuracy` belong to the last weights.
    """

    def __init__(self, job: Job, start: State, end: State, log: "Log") -> None:
        epochs, weights = log.snapshots()
        held_out = job.validation
        super().__init__(
            job.data.X,
            job.data.y,
            [job.recipe.network(job.recipe.split(row)) for row in weights],
            log.losses,
            epochs.tolist(),
            validation_data=(held_out.X.astype(float), held_out.y) if held_out else None,
            validation_losses=log.validation_losses if held_out else None,
        )
        self.recipe: Recipe = job.recipe
        marks = job.marks(end.values[:1], job.data)
        self.final_loss, self.accuracy = marks.loss.item(), marks.accuracy.item()
        self.validation_accuracy: float | None = (
            job.marks(end.values[:1], held_out).accuracy.item() if held_out else None
        )
        self.solved: bool = self.accuracy >= (job.target_accuracy or 1)
        self.initial_weights: list[Array] = job.recipe.split(start.values[0].copy())
        self._job, self._start, self._end = job, start, end

    @property
    def reading(self) -> Reading:
        """The trained model as plain data, which needs no Keras."""
        recipe, end = self.recipe, self._end
        return Reading(
            self.network, recipe.layers, recipe.optimizer, recipe.loss, end.updates, recipe, end,
            metrics=recipe.metrics, input_steps=recipe.input_steps, template=self._job.template,
        )  # fmt: skip

    def initial_model(self) -> Any:
        """A new compiled Keras model as it was before this run."""
        return self._job.keras_model(self._start)

    def trained_model(self) -> Any:
        """A new compiled Keras model with the last weights and the optimiser's state."""
        return self._job.keras_model(self._end)


def record(
    model: Any,
    X: Any,
    y: Any,
    *,
    epochs: int,
    batch_size: int | str | None = KERAS_BATCH_SIZE,
    shuffle: bool = True,
    seed: int = 0,
    validation_data: tuple[Any, Any] | None = None,
    validation_split: float = 0.0,
    class_weight: Mapping[int, float] | None = None,
    target_accuracy: float | None = None,
    weights: Sequence[Any] | None = None,
    progress: Progress = None,
    cancel: Event | None = None,
    **others: Any,
) -> Recording:
    """Train once as `fit` would, and keep the losses and up to 60 snapshots.

    A Keras model goes on from its weights and optimiser state, and is itself left unchanged;
    `seed` then only orders the mini-batches. A `Recipe`, or a layer with no weights and no seed
    of its own, starts where run 0 of `sweep` starts for that seed. `weights`, in the form of
    `get_weights()`, starts from those with a new optimiser. The rest is as for `sweep`.
    """
    job = Job.of(
        model, X, y, epochs=epochs, batch_size=batch_size, shuffle=shuffle, seed=seed,
        validation_data=validation_data, validation_split=validation_split,
        class_weight=class_weight, target_accuracy=target_accuracy, **others,
    )  # fmt: skip
    return finish(_steps(job, weights), progress, cancel, job.work(1))


def record_steps(
    model: Any, X: Any, y: Any, *, weights: Sequence[Any] | None = None, **options: Any
) -> Steps[Recording]:
    """`record` in short steps."""
    return _steps(Job.of(model, X, y, **options), weights)


def follow(job: Job, block: Block, start: State, run: int) -> Steps[Recording]:
    """Train one run from `start`, and keep what happens on the way."""
    log = Log(job, run, start.values[0])
    trainer = Trainer(job, with_history(block, job))
    end = State(start.values.copy(), start.updates + job.updates)
    for history in trainer.train(end.values[:, None], range(run, run + 1), start.updates):
        log.add(trainer.weights_in(history))
        yield log.done / job.updates
    return Recording(job, start, end, log)


def _steps(job: Job, weights: Sequence[Any] | None) -> Steps[Recording]:
    recipe = job.recipe
    size = 16 * job.epochs + 4 * recipe.weight_count * (2 * min(CANDIDATES, job.epochs) + 20)
    size += 16 * (job.batches.rows + job.batches.size) * sum(recipe.sizes)
    check_fits(size, "This record", "use fewer epochs, units or rows")
    check_work(job.work(1))
    return follow(job, block_for(job, 1), _start(job, weights), 0)


def _start(job: Job, weights: Sequence[Any] | None) -> State:
    recipe, reading = job.recipe, job.reading
    if weights is not None:
        if job.template and len(weights) == len(job.template.is_dense):
            weights = list(compress(weights, job.template.is_dense))
        return State.untrained(recipe.join(weights), recipe.optimizer)
    if reading is None or reading.state is None:
        return State.untrained(draw_starts(recipe, job.seed, range(1))[0], recipe.optimizer)
    values = reading.state.values.copy()
    if reading.undrawn:
        (drawn,) = draw_starts(recipe, job.seed, range(1))
        for span in (recipe.weights[number].span for number in reading.undrawn):
            values[0, span] = drawn[span]
    return replace(reading.state, values=values)


class Log:
    """Works out the losses, and picks the snapshots, from the weights after each update."""

    def __init__(self, job: Job, run: int, weights: Array) -> None:
        self.job, self.done, self.latest = job, 0, weights
        self.order = job.batches.row_orders(range(run, run + 1))[0]
        self.key = job.run_keys(range(run, run + 1))
        self.losses, self.validation_losses = np.zeros((2, job.epochs))
        # Closer together at the start, where a run moves fastest.
        spread = np.linspace(0, 1, CANDIDATES) ** 2 * job.epochs
        every = np.arange(job.epochs + 1) if job.epochs <= CANDIDATES else spread.round()
        self.epochs = np.unique(every).astype(int)
        self.kept = [weights[None]]

    def add(self, history: Array) -> None:
        job, updates = self.job, range(self.done, self.done + len(history))
        epochs, batches = np.divmod(np.arange(updates.start, updates.stop), job.batches.count)
        before = np.vstack([self.latest, history[:-1]])
        np.add.at(self.losses, epochs, self._summed_losses(before, updates) / job.batches.rows)
        ends = batches == job.batches.count - 1
        if job.validation:
            self.validation_losses[epochs[ends]] = job.marks(history[ends], job.validation).loss
        self.kept.append(history[ends & np.isin(epochs + 1, self.epochs)])
        self.done, self.latest = updates.stop, history[-1]

    def snapshots(self) -> tuple[Array, Array]:
        """Epochs and their weights, at even steps of time, distance moved and change of loss."""
        weights = np.vstack(self.kept)
        if len(weights) <= SNAPSHOTS:
            return self.epochs, weights
        losses = self.losses[np.minimum(self.epochs, self.job.epochs - 1)]
        with np.errstate(all="ignore"):
            moves = np.linalg.norm(np.diff(weights, axis=0), axis=1)
            changes = np.nan_to_num([np.diff(self.epochs), moves, abs(np.diff(losses))], posinf=0)
            shares = np.nan_to_num(changes / changes.sum(axis=1, keepdims=True)).sum(axis=0)
        way = np.concatenate([[0], shares.cumsum()])
        wanted = np.searchsorted(way, np.linspace(0, way[-1], SNAPSHOTS))
        # Exactly SNAPSHOTS different epochs, so that their number is the same on any machine.
        order = np.arange(SNAPSHOTS)
        chosen = np.maximum.accumulate(wanted - order).clip(max=len(way) - SNAPSHOTS) + order
        return self.epochs[chosen], weights[chosen]

    def _summed_losses(self, weights: Array, updates: range) -> Array:
        """The total loss of each update's rows, under the weights that it met."""
        job, totals = self.job, np.empty(len(weights))
        keys = job.update_keys(updates)
        for piece in job.pieces(len(weights), job.batches.size):
            data, counted = job.data.for_training, np.array(True)
            if job.batches.count > 1:
                places, shares = job.batches.places(updates[piece], job.batches.size)
                data, counted = [each[self.order[places]] for each in data], shares > 0
            own_keys = None if keys is None else keys[piece] + self.key
            _, losses = Networks(job.recipe, weights[piece]).measure(data, own_keys)
            totals[piece] = losses.sum(axis=1, where=counted, dtype=float)
        return totals
