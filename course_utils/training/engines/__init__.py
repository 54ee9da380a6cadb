"""The array operations under the loop. `numpy.py` and `xla.py` define the same names.

Both are fastest with a long axis last, so a block of runs has a choice of layouts.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from course_utils.validation import Array


@dataclass(frozen=True)
class Layout:
    """Where the runs, units and rows lie."""

    run_axis: int
    unit_axis: int
    row_axis: int

    @property
    def weight_axis(self) -> int:
        """Where the weights lie when each run has them in one row."""
        return 0 if self is RUNS_LAST else 1

    def with_runs(self, runs: int, *sizes: int) -> tuple[int, ...]:
        return (*sizes, runs) if self is RUNS_LAST else (runs, *sizes)

    def weights(self, array: Array) -> Array:
        """An array shaped (runs, weights), in this layout."""
        return np.ascontiguousarray(array.T if self is RUNS_LAST else array)

    def kernel(self, kernel: Array) -> Array:
        """An array shaped (runs, inputs, units), in this layout.

        With the rows last it is turned round, since a product is slower if it must do that itself.
        """
        if self is RUNS_LAST:
            return np.ascontiguousarray(kernel.transpose(1, 2, 0))
        return kernel.mT if self is ROWS_LAST else kernel

    @property
    def axes(self) -> tuple[int, ...]:
        """The transposition that takes values shaped (runs, rows, units) to this layout."""
        return tuple(map(self.places.index, range(3)))

    @property
    def places(self) -> tuple[int, ...]:
        """The transposition that takes them back."""
        return self.run_axis, self.row_axis, self.unit_axis

    def shape(self, runs: int, rows: int, units: int) -> tuple[int, ...]:
        return tuple((runs, rows, units)[axis] for axis in self.axes)


# With few rows and units, one instruction serves many runs.
RUNS_LAST = Layout(unit_axis=0, row_axis=1, run_axis=2)
# Otherwise each run has a matrix product.
ROWS_LAST = Layout(run_axis=0, unit_axis=1, row_axis=2)
UNITS_LAST = Layout(run_axis=0, row_axis=1, unit_axis=2)
VECTOR = 16  # floats; in XLA, a last axis that is no multiple of this ends in a slow scalar loop


def layout_for(sizes: tuple[int, ...], rows: int, runs: int) -> Layout:
    """The quickest layout for so many networks with layers of these sizes, on so many rows."""
    small = max(sizes) <= 64 and all(inputs * units <= 256 for inputs, units in pairwise(sizes))
    if rows <= 48 and small and runs >= VECTOR:
        return RUNS_LAST
    units = max(sizes[1:])
    # Rows last also suits the first product, which is most of the work where the inputs are many.
    return ROWS_LAST if rows > units or (sizes[0] > units and rows % VECTOR == 0) else UNITS_LAST
