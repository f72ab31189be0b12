"""Leaving a group out, against fitting anew without it."""

import numpy as np
import pytest

from mlm_nbdev.srknn import left_out
from mlm_nbdev.srknn.points import Neighborhoods, merge_rows
from mlm_nbdev.srknn.weights import WEIGHTS, answer


@pytest.mark.parametrize("classify", [True, False])
@pytest.mark.parametrize("n_groups", [2, 60])  # large groups get their own search
@pytest.mark.parametrize("grid", [1, 1000])  # on the coarse one, groups share points
def test_equals_a_fit_without_the_group(classify, n_groups, grid):
    rng = np.random.default_rng(0)
    X = np.round(grid * rng.normal(size=(150, 3)))
    y = rng.integers(3, size=150) if classify else rng.normal(size=(150, 2))
    weight, groups = rng.integers(1, 4, 150).astype(float), np.arange(150) % n_groups
    points, examples, _ = merge_rows(X, y, weight, groups)
    (found,) = left_out.left_out_sets(points, examples, np.arange(len(points.X)), k=6)
    k = np.full(len(found.Y), 6)
    answers = {kind: answer(found.near, k, kind) for kind in WEIGHTS}
    for group in range(n_groups):
        kept, tested = groups != group, examples.group == group
        rest, _, _ = merge_rows(X[kept], y[kept], weight[kept], None)
        queries = points.X[examples.point[tested]]
        near = Neighborhoods(rest, queries, *rest.search.query(queries, 8))
        for kind in WEIGHTS:
            expected = answer(near, k[tested], kind)
            np.testing.assert_allclose(answers[kind][tested], expected, atol=1e-9)


def test_thinning_keeps_the_weight_where_it_is(monkeypatch):
    monkeypatch.setattr(left_out, "MAX_TESTED", 50)
    weight = np.r_[np.ones(500), 0, 1000, np.ones(500)]
    thinned = left_out.thin(weight)
    assert np.count_nonzero(thinned) <= 50 and thinned[500] == 0
    assert thinned.sum() == pytest.approx(2000)
    assert thinned[501] == pytest.approx(1000, abs=40)
