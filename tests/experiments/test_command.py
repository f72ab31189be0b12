"""python -m mlm_nbdev: its table, its errors, and resuming from its CSV."""

import re

import pandas as pd
import pytest

from mlm_nbdev.__main__ import main
from mlm_nbdev.experiments import protocol

FAST = ["haberman", "--methods", "FL-MLM,kNN", "--runs", "2"]


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def fits(monkeypatch):
    """Replace the fitting by a record of what was asked for."""
    calls = []

    def record(X, y, method, run, settings):
        calls.append((method, run, settings))
        return 50.0 + run, 0.0, 1

    monkeypatch.setattr(protocol, "run_once", record)
    return calls


def test_the_table_shows_the_saved_runs_beside_the_paper(capsys):
    assert main(["Haberman,hepatitis", "--runs", "2", "--csv", "out.csv"]) == 0
    out, err = capsys.readouterr()
    saved = pd.read_csv("out.csv")
    assert len(saved) == 2 * 2 * 5
    accuracy, reduction = (
        line for line in out.splitlines() if line.startswith("haberman")
    )
    means = saved[saved.dataset == "haberman"].groupby("method", sort=False)
    assert re.findall(r"([\d.]+) ±", accuracy) == [
        f"{mean:.1f}" for mean in means.accuracy.mean()
    ]
    assert re.findall(r"\((.*?)\)", accuracy) == ["72.4", "72.0", "68.1"]
    assert f"{means.reduction.mean()['ON-MLM']:.1f} ±" in reduction
    assert "hepatitis [1]" in out and "[1] The authors' variant" in out
    assert "0/20" in err and "0/20" not in out.replace("80/20", "")


@pytest.mark.parametrize(
    ("options", "runs", "folds"),
    [
        ([], 5, 5),
        (["--full"], 30, 10),
        (["--settings", "mine.ini"], 7, 10),
        (["--settings", "mine.ini", "--quick"], 5, 5),
        (["--settings", "mine.ini", "--runs", "1"], 1, 10),
    ],
)
def test_options_choose_the_protocol(options, runs, folds, fits, tmp_path, capsys):
    (tmp_path / "mine.ini").write_text("[protocol]\nruns = 7\n")
    assert main(["ripley", "--methods", "on", *options, "--quiet", "checkerboard"]) == 0
    assert len(fits) == 2 * runs and fits[0][2].folds == folds
    out, err = capsys.readouterr()
    assert "ripley [1]" in out and "[1] A generated substitute" in out
    assert "nan" not in out and err == ""


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["iris"], "Unknown data set 'iris'"),
        (["--methods", "svm"], "Unknown method 'svm'"),
        (["--methods", ""], "methods must not be empty"),
        (["--runs", "0"], "runs must be from 1"),
        (["--settings", "none.ini"], "none.ini: No such file"),
        (["--settings", "folds.ini"], "hepatitis 64 training rows, too few"),
        (["--settings", "k.ini"], "knn_neighbors needs a value of at most 57"),
        (["pima", "hiv", "--data-dir", "."], "746Data.txt is not in the folder"),
        (["--data-dir", "nowhere"], "nowhere is not an existing folder"),
        (["--csv", "nowhere/out.csv"], "out.csv: No such file"),
        (["--csv", "."], "is not a file"),
    ],
)
def test_bad_input_is_refused_before_any_fit(
    arguments, message, fits, tmp_path, capsys
):
    (tmp_path / "folds.ini").write_text("[protocol]\ndatasets = hepatitis\nfolds = 99")
    (tmp_path / "k.ini").write_text(
        "[protocol]\ndatasets = hepatitis\nknn_neighbors = 99"
    )
    assert main(arguments) == 2
    out, err = capsys.readouterr()
    assert message in err and out == "" and not fits


def test_an_interrupted_run_resumes_to_the_same_file(tmp_path, monkeypatch, capsys):
    assert main([*FAST, "--csv", "whole.csv"]) == 0
    table, real, calls = capsys.readouterr().out, protocol.run_once, []

    def stop_at_the_third(*arguments):
        calls.append(arguments[2:4])
        if len(calls) == 3:
            raise KeyboardInterrupt
        return real(*arguments)

    monkeypatch.setattr(protocol, "run_once", stop_at_the_third)
    assert main([*FAST, "--csv", "parts.csv"]) == 130
    with (tmp_path / "parts.csv").open("a") as file:
        file.write("haberman,FL-MLM,1,6")  # a line cut short
    assert main([*FAST, "--csv", "parts.csv"]) == 0
    assert calls[3:] == [("FL-MLM", 1), ("kNN", 1)]
    assert (tmp_path / "parts.csv").read_text() == (tmp_path / "whole.csv").read_text()
    assert capsys.readouterr().out == table


def test_a_file_keeps_results_that_this_run_does_not_ask_for(fits, capsys):
    main([*FAST, "--csv", "out.csv"])
    capsys.readouterr()
    main(["pima", "--methods", "kNN", "--csv", "out.csv"])
    assert "haberman" not in capsys.readouterr().out
    assert pd.read_csv("out.csv").dataset.tolist() == ["haberman"] * 4 + ["pima"] * 5


@pytest.mark.parametrize(
    "content", [b"my,own\n1,2\n", b"one line", b"\xff\xfe\x00\n", b"\n", None]
)
def test_another_file_is_never_changed(content, fits, tmp_path, capsys):
    path = tmp_path / "out.csv"
    if content is None:  # results under other settings
        main([*FAST, "--full", "--csv", "out.csv"])
        content = path.read_bytes() + b"cut sho"
    path.write_bytes(content)
    assert main([*FAST, "--csv", "out.csv"]) == 2
    assert "left as it is" in capsys.readouterr().err
    assert path.read_bytes() == content
