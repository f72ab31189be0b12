"""`references=function` runs inside each fit, on the rows as they were passed."""

import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.model_selection import cross_validate

from mlm_nbdev import MLMClassifier, MLMRegressor

X, y = load_iris(return_X_y=True, as_frame=True)
NAMES = np.array(["setosa", "versicolor", "virginica"])[y]


def first_of_each(X, y):
    assert "petal width (cm)" in X
    return [list(y).index(name) for name in ("virginica", "setosa", "versicolor")]


def test_it_sees_only_the_training_rows_of_a_fold():
    model = MLMClassifier(references=first_of_each)
    runs = cross_validate(
        model, X, NAMES, cv=2, return_estimator=True, error_score="raise"
    )
    for fitted in runs["estimator"]:
        assert fitted.reference_indices_.tolist() == [50, 0, 25]


def test_a_stream_keeps_the_choice_of_its_first_batch():
    model = MLMRegressor(references=lambda X, y: [y.argmax(), y.argmin()])
    model.partial_fit([[0], [1], [2]], [5, 9, 1]).partial_fit([[3], [4]], [20, -20])
    assert model.references_.tolist() == [[1], [2]]


@pytest.mark.parametrize("result", [[], [0.5], [150], None, [True, False]])
def test_a_bad_result_is_named(result):
    with pytest.raises(ValueError, match="references must be"):
        MLMClassifier(references=lambda X, y: result).fit(X, y)
