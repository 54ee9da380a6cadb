"""Repeating noted calls gives what new calls would, and a call that cannot be noted is refused."""

import numpy as np
import pytest

from course_utils.training.engines import numpy as xp
from course_utils.training.engines.tape import changing


def work(values):
    turned = xp.reshape(xp.transpose(values), (6,))  # not a view
    chosen = xp.where(turned > 0, xp.clip(turned, -1.0, 1.0), 2 * xp.indicator(turned < -1))
    return xp.concatenate([chosen, xp.sum(values @ values.mT, 0)], 0)


def test_a_tape_follows_its_inputs():
    first, second = np.random.default_rng(0).normal(size=(2, 2, 3)).astype(np.float32)
    tape, values = [], first.copy()
    result = np.asarray(work(changing(values, tape)))
    assert result.tolist() == work(first).tolist()
    values[...] = second
    for call in tape:
        call()
    assert result.tolist() == work(second).tolist() != work(first).tolist()
    assert result.dtype == np.float32


@pytest.mark.parametrize(
    "unnoted",
    [np.ndarray.copy, np.sort, lambda a: a.astype(int), lambda a: np.where(a > 0, a, 0)],
)
def test_a_result_that_would_go_stale_is_refused(unnoted):
    with pytest.raises(TypeError, match="noted"):
        unnoted(changing(np.ones(3), []))
