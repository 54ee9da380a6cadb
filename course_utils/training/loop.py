"""The one training loop: take a batch, find the gradients, update the weights."""

import math
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from course_utils.recipe import Recipe, Weight
from course_utils.training.backprop import Backprop
from course_utils.training.engines import ROWS_LAST, RUNS_LAST, Layout
from course_utils.training.optimizers import update_rule

LARGE_KERNEL = 1024  # weights

Groups = list[list[Any]]  # for each group of weights, their values and then the optimiser's slots


@dataclass(frozen=True)
class Block:
    """How the work is cut up, and so the sizes that XLA compiles a loop for."""

    xp: Any  # the engine
    layout: Layout
    rows: int
    padded_batch: int  # filled up with copies of a row, which count for nothing
    runs: int  # trained side by side in one call
    updates: int  # at most, in one call
    history: bool = False  # whether the first run's weights are kept after each update


class RunInputs(NamedTuple):
    """What holds for a whole run, in the loop's layout. None where there is no need."""

    data: list[Any]  # the inputs, the targets, and any weight of each row
    orders: Any  # each run's arrangement of the rows, if `data` is one table for all of them
    keys: Any  # a random number for each run, for Dropout
    rule_numbers: Any
    penalties: Any  # for each group, every weight's L1 and every weight's L2
    trainable: Any  # for each group, whether each weight may move


class UpdateInputs(NamedTuple):
    """What differs between the next `count` updates."""

    count: Any
    step_sizes: Any
    places: Any  # of each batch's rows; None for the full batch
    shares: Any  # each row's share of the loss
    keys: Any  # a random number for each update, for Dropout


def weight_groups(recipe: Recipe) -> list[list[Weight]]:
    """Each group lies in one row and is updated as one.

    Small arrays share a row, which saves calls. A large one has its own, which saves copying.
    """

    def key(weight: Weight) -> int:
        return weight.span.start if math.prod(weight.shape) >= LARGE_KERNEL else -1

    return [list(group) for _, group in groupby(recipe.weights, key)]


class Loop:
    """`run` gives the state after some updates, and the first run's weights after each."""

    def __init__(self, recipe: Recipe, block: Block) -> None:
        self.recipe, self.block, self.xp, self.layout = recipe, block, block.xp, block.layout
        self.backprop = Backprop(recipe, self.xp, self.layout)
        self.groups = weight_groups(recipe)
        positions = recipe.split(np.arange(recipe.weight_count)[None])
        arrays = [self.layout.kernel(each) if each.ndim == 3 else each for each in positions]
        # Which of a network's weights each place in the loop's row holds, and the reverse.
        self.order = np.concatenate([each.ravel() for each in arrays])
        self.unorder = self.order.argsort()
        self.run = self.xp.compiled(self._run)

    def _run(self, state: Groups, fixed: RunInputs, plan: UpdateInputs) -> tuple[Groups, Any]:
        xp, layout, block = self.xp, self.layout, self.block
        rule = update_rule(self.recipe.optimizer, fixed.rule_numbers, xp)
        one_row, weight_axis = layout.with_runs(block.runs, -1), layout.weight_axis

        def update(done: Any, state: Groups) -> Groups:
            arrays = [
                self._array(weight, slots[0], group[0].span.start)
                for group, slots in zip(self.groups, state, strict=True)
                for weight in group
            ]
            inputs, targets, shares = self._batch(fixed, plan, done)
            keys = None if fixed.keys is None else fixed.keys + xp.take(plan.keys, done, 0)
            weights = self.recipe.by_layer(arrays)
            gradients = iter(self.backprop.gradients(weights, inputs, targets, shares, keys))
            size, new_state = xp.take(plan.step_sizes, done, 0), []
            for number, (group, old) in enumerate(zip(self.groups, state, strict=True)):
                rows = [xp.reshape(next(gradients), one_row) for _ in group]
                gradient = xp.computed_once(xp.concatenate(rows, weight_axis))
                if fixed.penalties is not None:
                    l1, l2 = fixed.penalties[number]
                    gradient = gradient + l1 * xp.sign(old[0]) + 2 * l2 * old[0]
                new = rule(old, gradient, size)
                if fixed.trainable is not None:
                    new[0] = xp.where(fixed.trainable[number], new[0], old[0])
                new_state.append(new)
            return new_state

        def first_run(state: Groups) -> Any:
            rows = [slots[0][:, 0] if layout is RUNS_LAST else slots[0][0] for slots in state]
            return rows[0] if len(rows) == 1 else xp.concatenate(rows, 0)

        watch = first_run if block.history else None
        return xp.repeat(update, plan.count, state, watch, block.updates)

    def _batch(self, fixed: RunInputs, plan: UpdateInputs, done: Any) -> tuple[Any, Any, Any]:
        """This update's inputs and targets, and each row's share of the loss."""
        xp, layout, data, shares = self.xp, self.layout, fixed.data, plan.shares
        if plan.places is not None:
            places, shares = xp.take(plan.places, done, 0), xp.take(shares, done, 0)
            if fixed.orders is None:
                data = [xp.computed_once(xp.take(each, places, layout.row_axis)) for each in data]
            else:
                rows = xp.take(fixed.orders, places, 1)
                data = [xp.computed_once(xp.take(each, rows, 0)) for each in data]
                data = [xp.transpose(each, layout.axes) for each in data]
        return data[0], data[1], shares * data[2] if len(data) > 2 else shares

    def _array(self, weight: Weight, row: Any, start: int) -> Any:
        """A kernel or bias, from its group's row, whose first weight is number `start`."""
        layout, runs = self.layout, self.block.runs
        own = slice(weight.span.start - start, weight.span.stop - start)
        if weight.is_bias:
            shape = layout.shape(runs, 1, *weight.shape)
        else:
            shape = layout.with_runs(runs, *weight.shape[:: -1 if layout is ROWS_LAST else 1])
        return self.xp.reshape(row[own] if layout is RUNS_LAST else row[:, own], shape)
