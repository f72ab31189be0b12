"""The shipped, generated and downloaded data sets."""

import io
import threading
import zipfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import numpy as np
import pytest
import requests
from numpy.testing import assert_allclose, assert_array_equal

from mlm_nbdev.datasets import (
    DATA,
    files,
    load_dataset,
    make_checkerboard,
    make_ripley,
    make_two_moons,
)

SPINES = np.random.default_rng(0).uniform(-20, 120, size=(310, 6)).round(2)
SPINE_LINES = [
    " ".join([*map(str, row), ["DH", "SL", "NO"][i % 3]])
    for i, row in enumerate(SPINES)
]
SPINE_TEXT = "\n".join(SPINE_LINES) + "\n"
HIV_FILES = {
    "746Data.txt": "CCCCCCCC,1\n" * 746,
    "1625Data.txt": "DDDDDDDD,1\n" * 1625,
    "impensData.txt": "EEEEEEEE,1\n" * 947,
    "schillingData.txt": "ACDEFVYW,-1\n" * 3272,
}


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return buffer.getvalue()


GOOD = zipped({"column_3C.dat": SPINE_TEXT, "column_2C.dat": "unused"})
ALTERED = zipped({"column_3C.dat": SPINE_TEXT.replace("DH", "NO", 1)})


@pytest.fixture(scope="module")
def checksums(tmp_path_factory):
    """The sums of the made-up files above."""
    folder = tmp_path_factory.mktemp("made_up")
    for name, text in (HIV_FILES | {"column_3C.dat": SPINE_TEXT}).items():
        (folder / name).write_text(text)
    names = "vertebral", "hiv"
    return {name: files.checksum(files.read_folder(folder, name)) for name in names}


@pytest.fixture(autouse=True)
def server(monkeypatch, tmp_path, checksums):
    """A loopback server in place of the repository, and an empty cache."""
    state = SimpleNamespace(
        status=200, body=GOOD, length=None, requests=0, cache=tmp_path / "cache"
    )

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            state.requests += 1
            state.path = self.path
            if state.status is None:
                return  # hang up without a reply
            self.send_response(state.status)
            self.send_header("Content-Length", str(state.length or len(state.body)))
            self.end_headers()
            self.wfile.write(state.body)

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as http:
        threading.Thread(target=http.serve_forever, args=[0.005]).start()
        for name, checksum in checksums.items():
            source = files.SOURCES[name]
            url = source.url.replace(files.UCI, f"http://127.0.0.1:{http.server_port}")
            assert url != source.url
            local = replace(source, url=url, checksum=checksum)
            monkeypatch.setitem(files.SOURCES, name, local)
        monkeypatch.setenv("MLM_NBDEV_CACHE", str(state.cache))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield state
        http.shutdown()


@pytest.mark.parametrize(
    ("name", "n_features", "counts"),
    [
        ("hepatitis", 19, {"die": 13, "live": 67}),
        ("haberman", 3, {"died": 81, "survived": 225}),
        ("balance", 4, {"balanced": 49, "left": 288, "right": 288}),
        ("wisconsin", 9, {"benign": 444, "malignant": 239}),
        ("banana", 2, {-1: 2924, 1: 2376}),
        ("two_moons", 2, {0: 500, 1: 501}),
        ("ripley", 2, {0: 625, 1: 625}),
    ],
)
def test_offline_sets_have_their_published_sizes(name, n_features, counts, server):
    data, framed = load_dataset(name), load_dataset(name, as_frame=True)
    assert data.data.shape == (sum(counts.values()), n_features)
    assert data.data.dtype == float and np.isfinite(data.data).all()
    assert data.data.flags.writeable
    assert {label: sum(data.target == label) for label in data.target_names} == counts
    assert data.substitute == (name in ("two_moons", "ripley"))
    assert list(framed.frame) == [*data.feature_names, "class"]
    assert_array_equal(framed.data, data.data)
    assert_array_equal(framed.target, data.target)
    assert server.requests == 0


def test_balance_labels_follow_the_law_of_the_lever():
    X, y = load_dataset("balance", return_X_y=True)
    side = np.sign(X[:, 0] * X[:, 1] - X[:, 2] * X[:, 3]).astype(int)
    assert_array_equal(y, np.array(["balanced", "left", "right"])[side])


def test_the_hepatitis_variant_swaps_outcome_and_histology():
    usual = load_dataset("hepatitis")
    variant = load_dataset("hepatitis", as_authors=True)
    assert_array_equal(variant.target, usual.data[:, -1])
    assert_array_equal(variant.data[:, 0], np.where(usual.target == "die", 1, 2))
    assert_array_equal(variant.data[:, 1:], usual.data[:, :-1])
    assert "histology" in variant.DESCR and "histology" not in usual.DESCR


def test_names():
    assert load_dataset(" Two-Moons").data.shape == (1001, 2)
    with pytest.raises(ValueError, match=r"Unknown data set 'iris'.*haberman"):
        load_dataset("iris")


@pytest.mark.parametrize("make", [make_checkerboard, make_two_moons, make_ripley])
def test_generators_follow_their_seed(make):
    first, again, other = (make(31, random_state=seed)[0] for seed in (0, 0, 1))
    assert first.shape == (31, 2)
    assert_array_equal(first, again)
    assert not np.allclose(first, other)
    with pytest.raises(ValueError, match="n_samples"):
        make(0)


def test_ripley_has_the_moments_of_its_mixture():
    X, y = make_ripley(100_000, random_state=0)
    assert_allclose(X[y == 0].mean(axis=0), [-0.2, 0.3], atol=0.005)
    assert_allclose(X[y == 1].mean(axis=0), [0.05, 0.7], atol=0.005)
    assert_allclose(X[y == 0].var(axis=0), [0.03 + 0.5**2, 0.03], rtol=0.03)


def test_a_larger_checkerboard_alternates():
    X, y = make_checkerboard(n_squares=4, random_state=0)
    assert_array_equal(y, np.sin(4 * np.pi * X).prod(axis=1) < 0)


def test_a_download_is_cached(server):
    for _ in range(2):
        X, y = load_dataset("vertebral", return_X_y=True)
        assert_array_equal(X, SPINES)
        assert y[:3].tolist() == ["disk_hernia", "spondylolisthesis", "normal"]
    assert server.requests == 1
    assert server.path == "/212/vertebral+column.zip"


def test_the_cache_of_an_earlier_version_needs_no_download(server):
    (server.cache / "vertebral").mkdir(parents=True)
    (server.cache / "vertebral/vertebral_column_data.zip").write_bytes(GOOD)
    assert_array_equal(load_dataset("vertebral").data, SPINES)
    assert server.requests == 0


@pytest.mark.parametrize(
    "fault",
    [
        {"status": 404},
        {"status": None},
        {"body": GOOD[:2000], "length": len(GOOD)},
        {"body": GOOD[:1000] + bytes(50) + GOOD[1050:]},
        {"body": b"<html>Please sign in</html>"},
        {"body": zipped({"other.txt": ""})},
        {"body": zipped({"column_3C.dat": SPINE_TEXT[:5000]})},
        {"body": ALTERED},
    ],
    ids=[
        "missing",
        "silent",
        "cut",
        "corrupt",
        "page",
        "other file",
        "few rows",
        "value",
    ],
)
def test_a_failed_download_leaves_nothing_and_can_be_retried(fault, server):
    vars(server).update(fault)
    with pytest.raises(OSError, match=r"Could not download vertebral.*--data-dir"):
        load_dataset("vertebral")
    assert not list((server.cache / "vertebral").iterdir())
    vars(server).update(status=200, body=GOOD, length=None)
    assert_array_equal(load_dataset("vertebral").data, SPINES)


def test_an_interrupted_download_leaves_nothing(server, monkeypatch):
    def interrupt(reply, chunk_size):
        yield GOOD[:100]
        raise KeyboardInterrupt

    monkeypatch.setattr(requests.Response, "iter_content", interrupt)
    with pytest.raises(KeyboardInterrupt):
        load_dataset("vertebral")
    assert not list((server.cache / "vertebral").iterdir())


@pytest.mark.parametrize("damaged", [GOOD[:100], ALTERED], ids=["cut", "value"])
def test_a_cache_damaged_later_is_downloaded_again(damaged, server):
    load_dataset("vertebral")
    next(server.cache.rglob("*.zip")).write_bytes(damaged)
    assert_array_equal(load_dataset("vertebral").data, SPINES)
    assert server.requests == 2


def test_hiv_and_its_variant(server):
    server.body = zipped({f"data/{name}": text for name, text in HIV_FILES.items()})
    X, y = load_dataset("hiv", return_X_y=True, as_frame=True)
    assert X.shape == (6590, 160) and (X.sum(axis=1) == 8).all()
    assert X["p8_W"].sum() == 3272 and X["p1_C"][:746].all()
    assert y.tolist() == [1] * 3318 + [-1] * 3272
    X, y = load_dataset("hiv", return_X_y=True, as_authors=True)
    assert X.tolist() == [[1, 2, 3, 4, 5, 18, 19, 20]] * 3272 and set(y) == {-1}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("column_3C.dat", SPINE_TEXT.encode()),
        ("unpacked/COLUMN_3C.DAT", SPINE_TEXT.encode()),
        ("vertebral_column_data.zip", GOOD),
        ("vertebral+column.zip", GOOD),
        ("uci/vertebral%2Bcolumn (1).zip", GOOD),
        ("column_3C.dat", SPINE_TEXT.replace("\n", "\r\n\r\n").encode("utf-8-sig")),
        ("column_3C.dat", SPINE_TEXT.replace(" ", ",").lower().encode()),
        ("column_3C.dat", SPINE_TEXT.replace(" ", ";").replace(".", ",").encode()),
        ("column_3C.dat", f"Spines\n\na b c d e f class\n{SPINE_TEXT};;;\n".encode()),
    ],
    ids=[
        "plain",
        "subfolder",
        "older zip",
        "zip",
        "renamed zip",
        "windows",
        "commas",
        "decimal commas",
        "title",
    ],
)
def test_a_folder_is_read_however_it_was_saved(name, content, tmp_path, server):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_bytes(content)
    X, y = load_dataset("vertebral", return_X_y=True, data_dir=str(tmp_path))
    assert_array_equal(X, SPINES)
    assert sum(y == "disk_hernia") == 104
    assert server.requests == 0


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "found 0 rows where there should be 310"),
        (SPINE_TEXT.encode() * 2, "found 620 rows"),
        (SPINE_TEXT.encode("utf-16"), "not UTF-8"),
        (
            (
                "a header\n" + SPINE_TEXT.replace(SPINE_LINES[4], "1 ? 3 4 5 6 DH")
            ).encode(),
            r"line 6 is '1 \? 3 4 5 6 DH'",
        ),
        (SPINE_TEXT.replace(SPINE_LINES[0], "1,2,3,4,5,6,7,DH").encode(), "line 1 is"),
        (b"a header\n1 ? 3 4 5 6 DH\n", "line 2 is"),
    ],
    ids=["empty", "twice", "utf-16", "gap", "ambiguous commas", "gap in the first row"],
)
def test_a_damaged_file_is_named(content, message, tmp_path):
    (tmp_path / "column_3C.dat").write_bytes(content)
    with pytest.raises(ValueError, match=f"column_3C.dat.*{message}"):
        load_dataset("vertebral", data_dir=tmp_path)


def test_a_named_folder_never_falls_back_on_a_download(tmp_path, server):
    with pytest.raises(FileNotFoundError, match=r"746Data\.txt is not in the folder"):
        load_dataset("hiv", data_dir=tmp_path)
    with pytest.raises(NotADirectoryError, match="nowhere"):
        load_dataset("hiv", data_dir=tmp_path / "nowhere")
    assert server.requests == 0


# Made up, in the shape of pima.
PATIENTS = np.random.default_rng(0).uniform(0, 99, size=(768, 8)).round(1)
DIABETIC = np.arange(768) % 3 == 0


def patients(no, yes, header=""):
    labels = np.where(DIABETIC, yes, no)
    rows = np.column_stack([PATIENTS.astype(str), labels])
    return header + "".join(",".join(row) + "\n" for row in rows)


ARFF = "% 1. Title\n@relation pima\n@attribute 'preg' real\n@data\n"
PIMA_FORMS = {
    "pima.csv": patients("negative", "positive", "pregnancies,glucose,class\n"),
    "diabetes.csv": patients("0", "1", "Pregnancies,Glucose,Outcome\n"),
    "pima-indians-diabetes.data": patients("0", "1"),
    "pima-indians-diabetes.data.csv": patients("0.0", "1.0"),
    "PimaIndiansDiabetes.csv": patients('"neg"', '"pos"'),
    "dataset_37_diabetes.arff": patients("tested_negative", "tested_positive", ARFF),
    "pima.dat": patients(" negative", " positive", ARFF),
    "pima-indians-diabetes-database.zip": zipped({"diabetes.csv": patients("0", "1")}),
}


@pytest.mark.parametrize("name", PIMA_FORMS)
def test_pima_is_read_in_its_public_forms(name, tmp_path):
    content = PIMA_FORMS[name]
    (tmp_path / name).write_bytes(content if "zip" in name else content.encode())
    (tmp_path / "pima-indians-diabetes.names").write_text("1. Title")
    X, y = load_dataset("pima", return_X_y=True, data_dir=tmp_path)
    assert_array_equal(X, PATIENTS)
    assert_array_equal(y, np.where(DIABETIC, "positive", "negative"))


def test_pima_is_neither_shipped_nor_downloaded(tmp_path, server):
    assert not [file for file in DATA.iterdir() if "pima" in file.name]
    for folder in (None, tmp_path):
        with pytest.raises(FileNotFoundError, match=r"withdrew pima.*data_dir"):
            load_dataset("pima", data_dir=folder)
    assert server.requests == 0


def test_other_diabetes_data_are_not_taken_for_pima(tmp_path):
    (tmp_path / "diabetes.csv").write_text("59,2,32.1,101,157,93.2,38,4,4.8,87,151")
    with pytest.raises(ValueError, match=r"diabetes\.csv: found 0 rows"):
        load_dataset("pima", data_dir=tmp_path)
