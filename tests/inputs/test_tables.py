"""Tables as they come: text, categories, dates, gaps and useless columns."""

from datetime import date

import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pytest
from cases import MLMS, answers, assert_same, assert_sound, each, fitted, outputs
from sklearn.base import clone, is_regressor

from mlm_nbdev import MLMClassifier, MLMRegressor, ONMLMClassifier

TOWNS = np.array(["Lima", "Oslo", "Pune", "Graz"])


def flats(model, n=240, seed=0):
    rng = np.random.default_rng(seed)
    town, days = rng.integers(4, size=n), rng.integers(1000, size=n)
    X = pd.DataFrame(
        {
            "area": rng.lognormal(4, 0.4, n).round(1),
            "town": TOWNS[town],
            "lift": rng.random(n) < 0.5,
            "sold": pd.Timestamp("2020-01-01") + pd.to_timedelta(days, "D"),
            "waited": pd.to_timedelta(rng.integers(90, size=n), "h"),
            "rooms": rng.integers(1, 6, size=n).astype(float),
        }
    )
    y = 2 * np.log(X.area) + np.array([0, 2, -1, 1])[town] + X.lift + days / 500
    y = (y + 0.1 * rng.normal(size=n)).to_numpy()
    X.loc[rng.random(n) < 0.1, "rooms"] = np.nan
    X.loc[rng.random(n) < 0.03, "town"] = None
    return X, y if is_regressor(model) else y > 10


@each(
    [
        *MLMS,
        *(
            MLMRegressor(references=name, n_references=80, random_state=0)
            for name in ("auto", "random", "maximin", "kmeans", "forward")
        ),
        MLMClassifier(alpha=0, references="kmeans"),
        ONMLMClassifier(alpha="auto"),
    ]
)
def test_a_raw_table_is_learned(model):
    (X, y), (queries, truth) = flats(model, 400), flats(model, 500, seed=1)
    model = fitted(model, X, y)
    assert_sound(model, queries)
    assert model.score(queries, truth) > 0.87
    importances = pd.Series(model.feature_importances_, model.feature_names_in_)
    assert importances.sum() == pytest.approx(1)
    assert (
        importances[["waited", "rooms"]].max() < importances[["area", "town"]].max() / 5
    )


FORMS = {
    "polars": pl.from_pandas,
    "categories": lambda X: X.astype({"town": "category"}),
    "polars categories": lambda X: pl.from_pandas(X).cast({"town": pl.Categorical}),
    "nullable": lambda X: X.convert_dtypes(),
    "arrow": lambda X: X.convert_dtypes(dtype_backend="pyarrow"),
    "objects": lambda X: X.astype(
        {"town": object, "lift": object, "rooms": object, "waited": object}
    ),
    "time zone": lambda X: X.assign(
        sold=X.sold.dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo")
    ),
    "numbers as text": lambda X: X.assign(area=X.area.map(str)),
    "other units": lambda X: X.assign(area=X.area * 2.0**-40, rooms=X.rooms + 1e9),
    "dask": lambda X: dd.from_pandas(X, npartitions=3),
}


@each([MLMClassifier(), MLMRegressor()])
@pytest.mark.parametrize("form", FORMS)
def test_the_same_table_in_another_form(model, form):
    (X, y), queries = flats(model, 90), flats(model, 30, seed=1)[0]
    got = answers(model, FORMS[form](X), y, FORMS[form](queries))
    assert_same(
        {name: np.asarray(v) for name, v in got.items()}, answers(model, X, y, queries)
    )


@pytest.mark.parametrize("form", [form for form in FORMS if form != "dask"])
def test_one_row_is_read_as_in_a_batch(form):
    X, y = flats(MLMRegressor(), 60)
    X.loc[0, ["town", "sold", "rooms"]] = None
    X = FORMS[form](X)
    model = MLMRegressor().fit(X, y)
    np.testing.assert_allclose(
        [model.predict(X[i : i + 1])[0] for i in range(5)],
        model.predict(X)[:5],
        rtol=1e-5,
    )


def test_categories_match_by_value_and_not_by_code():
    X, y = flats(MLMRegressor())
    model = MLMRegressor().fit(X.astype({"town": "category"}), y)
    reordered = X.astype({"town": pd.CategoricalDtype(["Rome", *TOWNS[::-1]])})
    np.testing.assert_array_equal(model.predict(reordered), model.predict(X))


def test_declared_categories_of_numbers_have_no_order():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(
        {"code": pd.Categorical(rng.integers(5, size=200) * 10), "x": rng.random(200)}
    )
    model = MLMRegressor().fit(X, X.code.astype(int) % 20 + X.x)
    unseen = model.predict(pd.DataFrame({"code": [9, 11, 1000], "x": 0.5}))
    assert np.ptp(unseen) == 0


@each(MLMS)
def test_what_training_never_showed(model):
    X, y = flats(model)
    complete = X.notna().all(axis=1)
    model, queries = fitted(model, X[complete], y[complete]), X[:20].copy()
    queries.loc[:4, "town"] = "Rome"
    queries.loc[5:9, "area"] = np.nan
    queries.loc[10:14, "sold"] = pd.NaT
    queries.loc[15, "area"] = 1e30
    assert_sound(model, queries)
    if is_regressor(model):
        assert np.median(abs(model.predict(queries) - y[:20])) < 1


def test_empty_constant_and_id_columns_change_nothing():
    (X, y), queries = flats(MLMRegressor()), flats(MLMRegressor(), 30, seed=1)[0]

    def padded(X, first):
        names = [f"flat {first + i}" for i in range(len(X))]
        return X.assign(empty=np.nan, none=None, constant=7, kind="flat", name=names)

    model = MLMRegressor().fit(padded(X, 0), y)
    assert not model.feature_importances_[6:].any()
    assert_same(
        outputs(model, padded(queries, 1000)),
        answers(MLMRegressor(), X, y, queries),
        0.1,
    )


def test_a_gap_can_carry_the_answer():
    x = np.random.default_rng(0).normal(size=(400, 2))
    y = np.arange(400) % 3 == 0
    x[y, 0] = np.nan
    assert MLMClassifier().fit(x[:200], y[:200]).score(x[200:], y[200:]) == 1


def test_words_among_numbers_are_gaps():
    rng = np.random.default_rng(0)
    rows = [[x, "even" if i % 2 else "odd"] for i, x in enumerate(rng.random(200))]
    y = np.array([x for x, _ in rows])
    for row in rows[:10]:
        row[0] = "n/a"
    assert MLMRegressor().fit(rows[:100], y[:100]).score(rows[100:], y[100:]) > 0.95


def test_the_weekday_of_a_date_is_seen():
    rng = np.random.default_rng(0)
    days = pd.date_range(date(2021, 1, 1), periods=500)
    X, y = (
        pd.DataFrame({"day": days}),
        5.0 * (days.day_of_week >= 5) + rng.normal(size=500),
    )
    assert MLMRegressor().fit(X[:400], y[:400]).score(X[400:], y[400:]) > 0.75


def test_a_stream_may_begin_with_gaps_and_meet_new_categories():
    X, y = flats(MLMRegressor())
    order = np.argsort(X.town.fillna("").to_numpy(), kind="stable")
    stream = MLMRegressor()
    for rows in np.split(order, [1, 3, 100]):
        stream.partial_fit(X.iloc[rows], y[rows])
    assert_same(outputs(stream, X), answers(MLMRegressor(), X, y, X))


def test_many_outputs_weights_and_groups():
    X, y = flats(MLMRegressor(), 400)
    Y, groups = np.c_[y, 1000 * X.area], np.arange(300) // 3
    model = MLMRegressor().fit(
        X[:300], Y[:300], sample_weight=1.5 + groups % 2, groups=groups
    )
    assert model.score(X[300:], Y[300:]) > 0.85


@each(MLMS)
@pytest.mark.parametrize("column, what", [("town", "text"), ("rooms", "gaps")])
def test_another_metric_names_the_column_and_the_remedy(model, column, what):
    X, y = flats(model)
    X = X[["area", column]].fillna({"town": "?"})
    with pytest.raises(
        ValueError, match=f"Column '{column}' of X contains {what}.*metric='table'"
    ):
        clone(model).set_params(metric="euclidean").fit(X, y)


def test_infinity_names_its_column():
    X, y = flats(MLMRegressor())
    X.loc[100, "rooms"] = np.inf
    with pytest.raises(ValueError, match="Column 'rooms' of X contains infinity"):
        MLMRegressor().fit(X, y)


def test_a_gap_outside_the_sample_still_chooses_the_table(small_limits):
    X = np.random.default_rng(0).normal(size=(5000, 2))
    y = X[:, 0] > 0
    X[0, 1] = np.nan
    assert MLMClassifier(alpha=1).fit(X, y).score(X, y) > 0.95


def test_importances_are_the_shares_of_the_variance_of_an_additive_target():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"line": rng.random(600), "wave": rng.random(600)})
    X["kind"], X["noise"] = rng.choice(["a", "b"], 600), rng.random(600)
    parts = np.c_[4 * X.line, np.sin(12 * X.wave), X.kind == "a", 0 * X.noise]
    model = MLMRegressor().fit(X, parts.sum(axis=1))
    shares = parts.var(axis=0) / parts.var(axis=0).sum()
    assert model.feature_importances_ == pytest.approx(shares, abs=0.06)
