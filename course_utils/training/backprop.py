"""Backpropagation for a block of runs, written once for both engines."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Any

import numpy as np

from course_utils.activations import Formula, Part, Step, formula, name_of
from course_utils.recipe import Recipe
from course_utils.training.engines import Layout
from course_utils.training.engines import numpy as numpy_engine
from course_utils.training.losses import loss_slope, steps_before_loss

Weights = Sequence[tuple[Any, Any]]  # each layer's kernel, and its bias or None
Trail = list[list[Any]]  # for the inputs and then each layer, the values before and after each step


def fixed_input_steps(recipe: Recipe) -> tuple[Step, ...]:
    """The steps that do the same to a row each time, and so are applied before training."""
    return tuple(takewhile(lambda step: name_of(step) != "Dropout", recipe.input_steps))


class Backprop:
    """`xp` is the engine. `keys` holds a random number for each run, and switches Dropout on."""

    def __init__(self, recipe: Recipe, xp: Any, layout: Layout) -> None:
        self.recipe, self.xp, self.layout = recipe, xp, layout

    def formulas(self, keys: Any, rows: int) -> list[list[Formula]]:
        """What is done to the inputs, and then to each layer's sums."""
        later_input_steps = self.recipe.input_steps[len(fixed_input_steps(self.recipe)) :]
        formulas: list[list[Formula]] = []
        for layer, steps in enumerate([later_input_steps, *steps_before_loss(self.recipe)]):
            formulas.append(own := [])
            for place, step in enumerate(steps):
                if not (isinstance(step, Part) and step.name == "Dropout"):
                    own.append(formula(step, self.xp, self.layout.unit_axis))
                elif keys is not None:
                    own.append(self._dropout(dict(step.settings)["rate"], keys, rows, layer, place))
        return formulas

    def forward(self, weights: Weights, values: Any, formulas: list[list[Formula]]) -> Trail:
        xp, trail = self.xp, []
        for layer, steps in enumerate(formulas):
            if layer:
                kernel, bias = weights[layer - 1]
                values = xp.product(self.layout, kernel, values)
                if bias is not None:
                    values = values + bias
            stages = [values]
            for step in steps:
                values = xp.computed_once(step.forward(values))
                stages.append(values)
            trail.append(stages)
        return trail

    def gradients(
        self, weights: Weights, inputs: Any, targets: Any, shares: Any, keys: Any
    ) -> list[Any]:
        """The loss's slope for each kernel and bias. `shares` is each row's share of the loss."""
        xp, layout = self.xp, self.layout
        formulas = self.formulas(keys, inputs.shape[layout.row_axis])
        trail = self.forward(weights, inputs, formulas)
        slopes = loss_slope(self.recipe, xp, layout.unit_axis)(trail[-1][-1], targets) * shares
        gradients = []
        for layer in range(len(weights), 0, -1):
            stages, (kernel, bias) = trail[layer], weights[layer - 1]
            for step in reversed(formulas[layer]):
                after = stages.pop()
                slopes = step.backward(stages[-1], after, slopes)
            slopes = xp.computed_once(slopes)
            if bias is not None:
                gradients.append(xp.sum(slopes, layout.row_axis, keepdims=True))
            gradients.append(xp.kernel_gradient(layout, trail[layer - 1][-1], slopes))
            if layer > 1:
                slopes = xp.product(layout, kernel, slopes, backward=True)
        return gradients[::-1]

    def _dropout(self, rate: float, keys: Any, rows: int, layer: int, place: int) -> Formula:
        """Chance comes from scrambling a value's place, so any engine drops the same values."""
        first = layer << 24 | place << 20
        units = np.arange(first, first + self.recipe.sizes[layer], dtype=np.uint32)
        places = _scrambled(numpy_engine, units) + np.arange(rows, dtype=np.uint32)[:, None]
        places = _scrambled(numpy_engine, places)[None].transpose(self.layout.axes)
        kept = _scrambled(self.xp, keys + places) >= np.uint32(rate * 2**32)
        scales = self.xp.indicator(kept) * (1 / (1 - rate))
        return Formula(lambda z: z * scales, lambda z, a, slopes: slopes * scales)


def _scrambled(xp: Any, bits: Any) -> Any:
    """Numbers that look random, by the mixing step of Appleby's MurmurHash3."""
    for shift, factor in ((16, 0x85EBCA6B), (13, 0xC2B2AE35)):
        bits = xp.bitwise_xor(bits, xp.right_shift(bits, np.uint32(shift))) * np.uint32(factor)
    return bits
