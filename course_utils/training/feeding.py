"""Feed the loop its weights, rows and step sizes, in calls short enough to stop."""

import math
import threading
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from course_utils.recipe import Dense, Optimizer, Recipe
from course_utils.training.backprop import fixed_input_steps
from course_utils.training.engines import RUNS_LAST
from course_utils.training.job import Job
from course_utils.training.loop import Block, Loop, RunInputs, UpdateInputs
from course_utils.training.optimizers import rule_numbers, step_sizes
from course_utils.validation import Array

LOOPS_KEPT = 64
_cache_lock = threading.Lock()


class Trainer:
    """Trains one block of a job's runs after another. Several threads may share it."""

    def __init__(self, job: Job, block: Block) -> None:
        self.job, self.block, self.layout = job, block, block.layout
        with _cache_lock:
            self.loop = _kept_loop(_structure(job.recipe), block)
        self.spans = [slice(each[0].span.start, each[-1].span.stop) for each in self.loop.groups]
        self.shared = self._shared_inputs()
        self.plan = lru_cache(maxsize=2)(partial(_plan, job, block))  # the same for every block

    def train(self, values: Array, runs: range, earlier_updates: int = 0) -> Iterator[Array]:
        """Each turn makes some updates, and gives their history. At the end, `values` is changed.

        `values` holds the weights and slots, shaped (1 + slots, runs, weight_count).
        """
        job, block, layout = self.job, self.block, self.layout
        slots = [_padded(slot, block.runs).take(self.loop.order, axis=1) for slot in values]
        state = [[layout.weights(slot[:, span]) for slot in slots] for span in self.spans]
        fixed = self._run_inputs(runs)
        for done in range(0, job.updates, block.updates):
            count = min(block.updates, job.updates - done)
            state, history = self.loop.run(state, fixed, self.plan(done, count, earlier_updates))
            yield np.asarray(history)[:count] if block.history else np.empty((count, 0))
        for slot, groups in zip(values, zip(*state, strict=True), strict=True):
            rows = np.concatenate(groups, layout.weight_axis)
            slot[:] = self.weights_in((rows.T if layout is RUNS_LAST else rows)[: len(runs)])

    def weights_in(self, rows: Array) -> Array:
        """Rows of the loop's, in the usual order. A history has the first run's for each update."""
        return rows.take(self.loop.unorder, axis=1)

    def _shared_inputs(self) -> RunInputs:
        job, weights = self.job, self.job.recipe.weights

        def by_group(setting: str, dtype: type) -> list[Array]:
            values: Array = np.array([getattr(weight, setting) for weight in weights], dtype)
            values = values.repeat([math.prod(weight.shape) for weight in weights])[None]
            return [self.layout.weights(values[:, span]) for span in self.spans]

        data, penalties, trainable = job.data.for_training, None, None
        if job.batches.count == 1:
            data = [self._in_layout(_padded(each, self.block.padded_batch)[None]) for each in data]
        if any(weight.l1 or weight.l2 for weight in weights):
            penalties = list(
                zip(by_group("l1", np.float32), by_group("l2", np.float32), strict=True)
            )
        if not all(weight.trainable for weight in weights):
            trainable = by_group("trainable", bool)
        shared = RunInputs(
            data, None, None, rule_numbers(job.recipe.optimizer), penalties, trainable
        )
        return self.block.xp.constant(shared)

    def _run_inputs(self, runs: range) -> RunInputs:
        job, inputs, width = self.job, self.shared, self.block.runs
        if job.batches.count > 1 and self.layout is RUNS_LAST:
            rows = job.batches.row_orders(runs if job.batches.shuffle else range(1))
            data = [self._in_layout(each[rows]) for each in job.data.for_training]
            inputs = inputs._replace(data=data)
        elif job.batches.count > 1:
            orders = _padded(job.batches.row_orders(runs), width)
            inputs = inputs._replace(orders=orders.astype(np.int32))
        if (keys := job.run_keys(runs)) is not None:
            inputs = inputs._replace(keys=_padded(keys, width).reshape(self.layout.shape(-1, 1, 1)))
        return self.block.xp.constant(inputs)

    def _in_layout(self, values: Array) -> Array:
        # Where the runs lie last, they can share one copy.
        copies = 1 if len(values) == 1 and self.layout is RUNS_LAST else self.block.runs
        return np.ascontiguousarray(_padded(values, copies).transpose(self.layout.axes))


def _plan(job: Job, block: Block, done: int, count: int, earlier_updates: int) -> UpdateInputs:
    updates = range(done, done + (block.updates if block.xp.COMPILES else count))
    sizes = step_sizes(job.recipe.optimizer, earlier_updates + done, len(updates))
    along_rows = block.layout.shape(1, block.padded_batch, 1)
    if job.batches.count == 1:
        places, shares = None, job.batches.places(range(1), block.padded_batch)[1]
        shares = shares.reshape(along_rows)
    else:
        places, shares = job.batches.places(updates, block.padded_batch)
        places, shares = places.astype(np.int32), shares.reshape(-1, *along_rows)
    keys = job.update_keys(updates)
    return block.xp.constant(UpdateInputs(np.int32(count), sizes, places, shares, keys))


@lru_cache(maxsize=LOOPS_KEPT)
def _kept_loop(structure: Recipe, block: Block) -> Loop:
    return Loop(structure, block)


def _structure(recipe: Recipe) -> Recipe:
    """The recipe without the numbers that the loop takes as inputs, or does not need."""
    layers = [Dense(layer.units, layer.steps, layer.use_bias) for layer in recipe.layers]
    given = recipe.optimizer
    optimizer = replace(
        Optimizer(given.name, nesterov=given.nesterov, centered=given.centered),
        amsgrad=given.amsgrad,
        momentum=float(given.momentum > 0),
        weight_decay=float(given.decay != 0),
    )
    loss = replace(recipe.loss, label_smoothing=0.0)
    input_steps = recipe.input_steps[len(fixed_input_steps(recipe)) :]
    return Recipe(recipe.inputs, layers, optimizer, loss, input_steps, metrics=())


def _padded(array: Array, length: int) -> Array:
    """Filled up to `length` with copies of its last entry."""
    return array.take(np.arange(length), axis=0, mode="clip")
