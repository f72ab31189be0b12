"""The settings file and the protocol that it describes."""

from dataclasses import replace
from pathlib import Path

import pytest

from mlm_nbdev.datasets import PAPER_SETS
from mlm_nbdev.datasets.files import SOURCES
from mlm_nbdev.experiments.settings import read_protocol


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8", **options):
        (tmp_path / "mine.ini").write_bytes(text.encode(encoding))
        return read_protocol(tmp_path / "mine.ini", **options)

    return read


def test_the_packaged_protocol_is_the_papers():
    paper = read_protocol()
    assert (paper.runs, paper.test_size, paper.folds) == (30, 0.2, 10)
    assert paper.rn_percent == tuple(range(5, 101, 5))
    assert paper.datasets == PAPER_SETS and paper.as_authors
    assert paper.significance == 0.05


def test_the_settings_of_the_first_release_open_and_match_its_results():
    file = Path(__file__).parent / "data/version_0.1.0.ini"
    assert read_protocol(file) == read_protocol()
    saved = file.with_suffix(".csv").read_text()
    assert read_protocol(file, quick=True).fingerprint in saved


def test_the_short_protocol_needs_no_download():
    downloaded = {name for name, source in SOURCES.items() if source.url}
    assert not downloaded & set(read_protocol(quick=True).datasets)


def test_a_file_changes_only_what_it_names(read):
    text = "[protocol]\nseed = 7\nruns = 50\n[quick]\nfolds = 2\n"
    assert read(text) == replace(read_protocol(), seed=7, runs=50)
    short = read(text, quick=True)
    assert (short.seed, short.runs, short.folds) == (7, 5, 2)


def test_settings_as_people_type_them(read):
    text = """
        [ Protocol ]
        Datasets = "Pima"; two-moons, pima,
        METHODS: [knn, on_mlm, FL]
        test_size = 25%   # a quarter
        runs = 12 ; enough
        significance = 0,01
        as_authors = False
        rn_percent = 50% 10%
            25%
    """
    assert read(text.replace("\n", "\r\n"), "utf-8-sig") == replace(
        read_protocol(),
        datasets=("pima", "two_moons"),
        methods=("ON-MLM", "FL-MLM", "kNN"),
        test_size=0.25,
        runs=12,
        significance=0.01,
        as_authors=False,
        rn_percent=(10, 25, 50),
    )


def test_a_semicolon_never_cuts_a_list_short(read):
    assert read("[protocol]\non_neighbors = 1 ; 2 ; 3").on_neighbors == (1, 2, 3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", r"no \[protocol\] section"),
        ("runs = 3", "no section headers"),
        ("[protocl]\nruns = 3", r"Unknown section \[protocl\]"),
        ("[DEFAULT]\nruns = 3", r"Unknown section \[DEFAULT\]"),
        ("[quick]\nruns = 3", "need --quick"),
        ("[protocol]\nrun = 3", "Unknown setting 'run'"),
        ("[protocol]\nruns = 3\nruns = 4", "'runs'.*already exists"),
        ("[protocol]\nruns = 3\n[Protocol]\nruns = 4", "runs is set twice"),
        ("[protocol]\nruns = many", "runs must be a whole number, not 'many'"),
        ("[protocol]\nruns =", "runs must be a whole number"),
        ("[protocol]\nruns = 0", "runs must be from 1"),
        ("[protocol]\nruns = 1000000000", "runs must be from 1 to 10,000"),
        ("[protocol]\nfolds = 1", "folds must be at least 2"),
        ("[protocol]\nseed = -1", "seed must be at least 0"),
        ("[protocol]\ntest_size = 20", "test_size must be between 0 and 1"),
        ("[protocol]\ntest_size = nan", "test_size must be between 0 and 1"),
        ("[protocol]\nrn_percent = 0.05, 0.1", "rn_percent must be per cent"),
        ("[protocol]\non_neighbors = 1-10", "such as 1, 2, 3"),
        ("[protocol]\non_neighbors =", "on_neighbors must not be empty"),
        ("[protocol]\nas_authors = maybe", "yes or no"),
        ("[protocol]\ndatasets = iris", "Unknown data set 'iris'"),
        ("[protocol]\nmethods = svm", "Unknown method 'svm'"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(text, message, read):
    with pytest.raises(ValueError, match=f"mine.ini.*{message}"):
        read(text)


@pytest.mark.parametrize(
    ("change", "same"),
    [
        ({"runs": 3}, True),
        ({"datasets": ["pima"], "methods": ["kNN"], "significance": 0.01}, True),
        ({"on_neighbors": range(10, 0, -1)}, True),
        ({"seed": 1}, False),
        ({"folds": 9}, False),
        ({"test_size": 0.3}, False),
        ({"as_authors": False}, False),
        ({"rn_percent": [5]}, False),
        ({"on_neighbors": [5]}, False),
        ({"knn_neighbors": [5]}, False),
    ],
)
def test_the_fingerprint_covers_what_decides_a_run(change, same):
    paper = read_protocol()
    assert (replace(paper, **change).fingerprint == paper.fingerprint) == same
