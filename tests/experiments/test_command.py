"""python -m mlm_nbdev: its table, its errors, and resuming from its CSV."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from mlm_nbdev.__main__ import main
from mlm_nbdev.experiments import protocol, run_protocol

FAST = ["haberman", "--methods", "FL-MLM,kNN", "--runs", "2"]
# Written by version 0.1.0: one run of two methods on ten sets, with `write_spines()`.
OLD_FILE = Path(__file__).parent / "data/version_0.1.0.csv"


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
        (["pima"], "withdrew pima"),
        (["--data-dir", "nowhere"], "nowhere is not an existing folder"),
        (["--csv", "nowhere/out.csv"], "out.csv: its folder does not exist"),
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
    main(["balance", "--methods", "kNN", "--csv", "out.csv"])
    assert "haberman" not in capsys.readouterr().out
    assert pd.read_csv("out.csv").dataset.tolist() == ["haberman"] * 4 + ["balance"] * 5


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


def write_spines(first_label="DH"):
    """Made-up vertebral data in the working folder."""
    X = np.random.default_rng(0).uniform(-20, 120, size=(310, 6)).round(2)
    labels = np.resize(["DH", "SL", "NO"], 310)
    labels[0] = first_label
    np.savetxt("column_3C.dat", np.column_stack([X.astype(str), labels]), "%s")


def write_patients(shift=0):
    """Made-up pima data in the working folder."""
    np.savetxt("diabetes.csv", np.c_[np.eye(768, 8) + shift, np.arange(768) % 2], "%g")


@pytest.mark.parametrize(
    ("name", "write", "change"),
    [("vertebral", write_spines, "NO"), ("pima", write_patients, 0.001)],
)
def test_results_on_other_data_are_refused(name, write, change, fits, capsys):
    options = ["--runs", "1", "--data-dir", ".", "--csv", "out.csv", "--quiet"]
    write()
    assert main([name, "haberman", "--methods", "kNN", *options]) == 0
    before = Path("out.csv").read_bytes()
    write(change)
    capsys.readouterr()
    for method in ("kNN", "ON-MLM"):
        assert main([name, "--methods", method, *options]) == 2
        out, err = capsys.readouterr()
        assert out == "" and f"other {name} data" in err
    assert main(["haberman", "--methods", "kNN", *options]) == 0
    assert Path("out.csv").read_bytes() == before and len(fits) == 2


def test_the_same_values_saved_another_way_resume(fits):
    command = ["vertebral", "--runs", "1", "--data-dir", ".", "--csv", "out.csv"]
    write_spines()
    assert main(command) == 0
    fits.clear()
    file = Path("column_3C.dat")
    file.write_text("a title\n" + file.read_text().replace(" ", "0;"))
    assert main(command) == 0 and not fits


def test_a_file_of_the_first_release_opens_whole_and_resumes(fits, capsys):
    shutil.copy(OLD_FILE, "out.csv")
    old = pd.read_csv("out.csv")
    names = [name for name in old.dataset.unique() if name != "vertebral"]
    command = [*names, "--methods", "kNN,ON-MLM", "--csv", "out.csv", "--runs"]
    assert main([*command, "1"]) == 0
    assert re.search(r"pima +73\.4 \(74\.8\) +73\.4", capsys.readouterr().out)
    assert not fits and Path("out.csv").read_bytes() == OLD_FILE.read_bytes()

    for _ in range(2):
        assert main([*command, "2"]) == 0
        assert [run for _, run, _ in fits] == [1] * 16  # pima is not supplied
    new = pd.read_csv("out.csv")
    pd.testing.assert_frame_equal(new[: len(old)].drop(columns="data"), old)
    assert len(new) == len(old) + 16
    assert set(new.dataset[new.data.isna()]) == {"pima", "vertebral"}
    assert os.listdir() == ["out.csv"]


@pytest.mark.parametrize("name", ["vertebral", "pima"])
def test_old_results_on_unknown_data_are_computed_again(name, fits, capsys):
    shutil.copy(OLD_FILE, "out.csv")
    write_spines("NO")
    write_patients()
    for method in ("kNN", "ON-MLM", "kNN"):
        options = ["--runs", "1", "--data-dir", ".", "--csv", "out.csv"]
        assert main([name, "--methods", method, *options]) == 0
    out, err = capsys.readouterr()
    assert len(re.findall(rf"{name} +50\.0", out)) == 3 and len(fits) == 2
    assert err.count("computed again") == 2
    assert len(pd.read_csv("out.csv")) == len(pd.read_csv(OLD_FILE))
    assert Path("out.csv.old").read_bytes() == OLD_FILE.read_bytes()


def test_without_pima_the_rest_is_run(fits, capsys):
    assert main(["--quiet"]) == 0
    out, err = capsys.readouterr()
    assert "wisconsin" in out and "pima" not in out
    assert re.fullmatch(r"note: .*pima.*--data-dir.*\n", err)
    with pytest.warns(UserWarning, match=r"pima.*data_dir"):
        assert run_protocol(data_dir=".").dataset.nunique() == 4
    write_patients()
    assert main(["--quiet", "--data-dir", "."]) == 0
    out, err = capsys.readouterr()
    assert "pima" in out and err == ""


def command(*arguments, stdout=subprocess.PIPE, **variables):
    return subprocess.run(
        [sys.executable, "-m", "mlm_nbdev", *arguments],
        stdout=stdout,
        stderr=subprocess.PIPE,
        env=os.environ | variables,
    )


@pytest.mark.parametrize(
    ("arguments", "unbuffered"), [(FAST, ""), (FAST, "1"), (["--help"], "")]
)
def test_a_closed_pipe_ends_the_command_quietly(arguments, unbuffered):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        done = command(*arguments, "--quiet", stdout=pipe, PYTHONUNBUFFERED=unbuffered)
    assert (done.returncode, done.stderr) == (141, b"")


def test_an_ascii_console_gets_the_same_table(capsys):
    assert main(FAST) == 0
    wide = capsys.readouterr().out.splitlines()
    done = command(*FAST, PYTHONIOENCODING="ascii")
    plain = done.stdout.decode("ascii").splitlines()
    assert done.returncode == 0 and "mean +- standard" in plain[2]
    assert plain[3:] == [line.replace(" ±", "+-") for line in wide[3:]]
