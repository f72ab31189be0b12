"""MLM Eq. 4 against multi-start Levenberg-Marquardt, on awkward anchors."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import least_squares
from scipy.spatial.distance import cdist

from mlm_nbdev import multilaterate

LAYOUTS = {
    "scattered": lambda rng, S: rng.standard_normal((S + 3, S)),
    "collinear": lambda rng, S: np.outer(rng.random(S + 2), rng.standard_normal(S)),
    "nearly flat": lambda rng, S: rng.random((S + 2, S)) * np.r_[1e-7, np.ones(S - 1)],
    "symmetric": lambda rng, S: np.vstack([np.eye(S), -np.eye(S)]),
    "class codes": lambda rng, S: np.eye(S),
    "coincident": lambda rng, S: np.ones((S + 1, S)),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@settings(max_examples=12, derandomize=True, deadline=None, database=None)
@given(st.integers(0, 2**16), st.integers(1, 4), st.sampled_from([0.1, 1, 5]))
def test_no_downhill_walk_ends_lower(layout, seed, n_outputs, reach):
    rng = np.random.default_rng(seed)
    T = LAYOUTS[layout](rng, n_outputs)
    exact = cdist(rng.standard_normal((1, n_outputs)), T)[0]
    queries = reach * np.array([rng.random(len(T)), np.ones(len(T)), exact, 0 * exact])
    for delta, ours in zip(queries, multilaterate(T, queries), strict=True):

        def misses(y, delta=delta):
            return ((y - T) ** 2).sum(axis=1) - delta**2

        starts = rng.normal(0, 3, (4, n_outputs))
        best = min(least_squares(misses, y, method="lm").cost for y in starts)
        assert (misses(ours) ** 2).sum() / 2 <= best * (1 + 1e-9) + 1e-12


@pytest.mark.parametrize("scale, offset", [(1, 0), (1e-12, 0), (1e90, 0), (1, 1e9)])
def test_exact_distances_give_back_the_points_in_any_units(scale, offset):
    rng = np.random.default_rng(0)
    T, Y = rng.standard_normal((6, 3)), rng.standard_normal((50, 3))
    found = multilaterate(T * scale + offset, cdist(Y, T) * scale)
    assert np.allclose((found - offset) / scale, Y, atol=1e-5)


@pytest.mark.parametrize(
    "distances, cause",
    [([[1, 2, 3]], "3 columns"), ([[1, np.nan]], "NaN"), ([1], "2D")],
)
def test_bad_distances_are_named(distances, cause):
    with pytest.raises(ValueError, match=cause):
        multilaterate([[0], [1]], distances)
