"""Each target beside its measured figure, worked out from the saved results."""

import operator

import pandas as pd
from scipy.stats import gmean

from benchmarks.measure import RESULTS

RULES = {"≥": operator.ge, ">": operator.gt, "≤": operator.le, "<": operator.lt}
LEARNED = "MLM, learned metric"
SVM = "tuned SVM"
TREES = ("random forest", "boosting")


def read(*names):
    return pd.concat([pd.read_csv(RESULTS / f"{name}.csv") for name in names])


def by_set(table, task, value, columns="method"):
    """One row per set, so that a set with many splits counts no more than another."""
    return table[table.task == task].pivot_table(value, "set", columns).dropna()


def over_catboost(table, value):
    """The MLM's `value` over CatBoost's, for each task and set."""
    means = table.pivot_table(value, ["task", "set"], "method")
    return means.MLM / means.CatBoost


def tables():
    table = read("tables")
    loss = over_catboost(table, "loss")
    yield "RMSE over CatBoost's", gmean(loss.regression), "≤", 0.88
    yield "Log loss over CatBoost's", gmean(loss.classification), "≤", 0.92
    yield "Loss over CatBoost's, worst table", loss.max(), "≤", 1.03
    yield (
        "Fit time over CatBoost's",
        gmean(over_catboost(table, "fit_seconds")),
        "≤",
        1 / 3,
    )
    yield (
        "One-row time over CatBoost's",
        gmean(over_catboost(table, "one_row_seconds")),
        "≤",
        1,
    )
    costs = read("table_costs")
    yield "First call: seconds to compile", costs.first_call_seconds.max(), "<", 3
    yield "2,000 rows of 200 columns: peak memory (MiB)", costs.peak_mib.max(), "<", 500


def large_tables():
    table = read("large_tables")
    loss = over_catboost(table, "loss")
    yield "Loss over CatBoost's", gmean(loss), "≤", 0.88
    yield "Loss over CatBoost's, worst table", loss.max(), "≤", 1.02
    yield (
        "Fit time over CatBoost's",
        gmean(over_catboost(table, "fit_seconds")),
        "≤",
        0.5,
    )
    letter = table.query("set == 'letter' and method == 'MLM'")
    yield "Letter: accuracy (%)", 100 * letter.accuracy.item(), "≥", 97.8


def intervals():
    table = read("intervals")
    score, ours = (
        table.pivot_table("score", "set", "method"),
        table[table.method == "MLM"],
    )
    yield "Interval score over MAPIE's", gmean(score.MLM / score.MAPIE), "≤", 0.7
    coverage = 100 * ours.groupby("set").coverage.mean()
    yield "Coverage (%), lowest table", coverage.min(), "≥", 88
    yield "Coverage (%), highest table", coverage.max(), "≤", 93
    yield "Coverage of the worst fifth (%)", 100 * ours.worst_fifth.mean(), "≥", 85
    added = ours.calibration_seconds / (ours.fit_seconds - ours.calibration_seconds)
    yield "Time added to the fit, worst", added.max(), "≤", 1 / 3


def other_inputs():
    scores = read("other_inputs").pivot_table("score", ["task", "set"], "method")
    for (task, name), row in scores.iterrows():
        yield (
            f"{name} ({task}), against the best peer",
            row.MLM,
            "≥",
            row.drop("MLM").max(),
        )
    yield (
        "Sparse text: MiB allocated",
        read("sparse_costs").allocated_mib.item(),
        "<",
        1024,
    )


def classification():
    table = read("accuracy", "peers")
    points = 100 * by_set(table, "classification", "score")
    mean = points.mean()
    yield f"Accuracy (%), against the {SVM}'s plus 0.5", mean.MLM, "≥", mean[SVM] + 0.5
    for peer in TREES:
        yield f"Accuracy (%), against {peer}", mean.MLM, ">", mean[peer]
    seconds = by_set(table, "classification", "fit_seconds")
    faster = seconds[SVM] / seconds.MLM
    yield "Times faster than the grid search, geometric mean", gmean(faster), "≥", 10
    in_all = seconds[SVM].sum() / seconds.MLM.sum()
    yield "Times faster than the grid search, in total", in_all, "≥", 10
    lost = (points["MLM, Euclidean"] - points[LEARNED]).max()
    yield "Learned metric: most points below Euclidean", lost, "≤", 1
    yield (
        f"Learned metric: accuracy (%), against the {SVM}",
        mean[LEARNED],
        ">",
        mean[SVM],
    )
    loss = by_set(table, "classification", "log_loss").mean()
    best = loss.filter(like="SVM").min()
    yield "Log loss, against the better calibrated SVM", loss.MLM, "≤", best
    tenth = 100 * by_set(read("tenth"), "classification", "score", "selector").mean()
    gain = tenth.forward - tenth.random
    yield "A tenth of the rows: points of forward above random", gain, "≥", 1
    if "letter" in points.index:
        yield "Letter: accuracy (%)", points.MLM.letter, "≥", 96
        yield "Letter: times faster than the grid search", faster.letter, "≥", 10


def regression():
    table = read("accuracy", "peers")
    scores = by_set(table, "regression", "score")
    mean = scores.mean()
    yield "R², against the best peer", mean.MLM, ">", mean[[SVM, *TREES]].max()
    for peer in (SVM, *TREES):
        yield f"Learned metric: R², against {peer}", mean[LEARNED], ">", mean[peer]
    useless = scores.loc["friedman1"]
    best = useless[[SVM, *TREES]].max()
    yield (
        "Learned metric: R² on friedman1, against the best",
        useless[LEARNED],
        ">",
        best,
    )
    covered = 100 * by_set(table, "regression", "coverage").MLM.mean()
    for rule, bound in (("≥", 88), ("≤", 93)):
        yield "Coverage of 90% intervals (%)", covered, rule, bound


def speed():
    races = read("speed")
    races["fit"] = races.peer_fit_seconds / races.fit_seconds
    races["predict"] = races.peer_predict_seconds / races.predict_seconds
    classes = races[races.task == "classification"]
    # ON, all and random references count equally, whatever their numbers of cases.
    fit = gmean(classes.groupby("case").fit.agg(gmean))
    yield "Fit: times faster than scikit-mlm, geometric mean", fit, "≥", 20
    yield "Fit: times faster than scikit-mlm, worst case", classes.fit.min(), "≥", 4
    for task, bound in (("classification", 5), ("regression", 100)):
        faster = gmean(races.predict[races.task == task])
        yield f"Predict, {task}: times faster than scikit-mlm", faster, "≥", bound
    for case, bound in (("default anchors", 4), ("every anchor", 2.5)):
        faster = races.fit[races.case == case].item()
        yield f"Fit, regression with {case}: times faster", faster, "≥", bound
    # With few features a prediction is square roots, and no matrix product.
    rate = read("rate").query("work == 'fit' or features > 100")
    shares = (100 * rate.gflops / rate.product_gflops).groupby(rate.work)
    for work, share in shares:
        yield f"Large {work}: % of the product's rate, mean", share.mean(), "≥", 60
        yield f"Large {work}: % of the product's rate, worst", share.min(), "≥", 60
    one = read("one_row").pivot_table("seconds", ["set", "input"], "method")
    yield "One-row predict: time over SVC's, worst", (one.MLM / one.SVC).max(), "≤", 1
    extra = read("import").extra_seconds.median()
    yield "Import: seconds beyond scikit-learn", extra, "≤", 0.2


def scale():
    runs = read("scale")
    seconds, losses = (
        runs.pivot_table(v, "model", "rows") for v in ("fit_seconds", "loss")
    )
    sizes = [rows for rows in seconds if 10 * rows in seconds]
    growth = max((seconds[10 * rows] / seconds[rows]).max() for rows in sizes)
    defaults = losses.loc[["classifier, defaults", "regressor, defaults"]]
    worse = max((defaults[10 * rows] / defaults[rows]).max() for rows in sizes)
    yield "Ten times the rows: times the defaults' loss, worst", worse, "≤", 1
    local = runs[runs.model.isin(defaults.index)]
    rate = (local.queries / local.predict_seconds).min()
    yield "Default models: rows predicted a second, worst", rate, "≥", 200_000
    yield "A million rows: peak memory (MiB)", runs.peak_mib.max(), "<", 1024
    yield "Ten times the rows: times the seconds to fit, worst", growth, "≤", 12


def srknn():
    # A race counts only where SPAMS reached the same objective.
    speedup = gmean(read("srknn_solver").query("spams_objective_excess < 1e-6").speedup)
    yield "SR Eq. 8: times faster than SPAMS, geometric mean", speedup, "≥", 10
    scores = read("srknn_accuracy").query("group == 'benchmark'")
    gain = 100 * (scores["SR-kNN"] - scores["tuned kNN"]).mean()
    yield "SR-kNN: points above tuned kNN", gain, "≥", 1
    r2 = read("srknn_regression").mean(numeric_only=True)
    yield "SR-kNN: R², against tuned kNN", r2["SR-kNN"], ">", r2["tuned kNN"]
    batches = read("srknn_predict").query("queries > 1")
    slower = gmean(batches.seconds / batches.knn_5_seconds)
    yield "SR-kNN predict: time over 5-NN's, geometric mean", slower, "≤", 1.5
    peak = read("srknn_scale").query("rows == 50_000").peak_mib.max()
    yield "SR-kNN on 50,000 rows: peak memory (MiB)", peak, "<", 1024


GROUPS = (
    tables,
    large_tables,
    intervals,
    other_inputs,
    classification,
    regression,
    speed,
    scale,
    srknn,
)


def report():
    """Print the comparison, and write it to results/targets.csv."""
    table = pd.DataFrame(
        [
            (group.__name__, what, value, rule, bound, RULES[rule](value, bound))
            for group in GROUPS
            for what, value, rule, bound in group()
        ],
        columns=["group", "figure", "measured", "rule", "target", "met"],
    )
    table.to_csv(RESULTS / "targets.csv", index=False, float_format="%.6g")
    print(table.to_string(index=False, float_format="{:.4g}".format))
