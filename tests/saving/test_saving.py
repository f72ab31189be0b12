"""What `save` writes, `load` gives back; and what it cannot, it refuses."""

import json
import pickle
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from cases import EVERY, assert_same, each, fitted, outputs, problem
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.pipeline import make_pipeline
from stored_models import CASES, answers, fit

from mlm_nbdev import MLMClassifier, MLMRegressor, SRKNNClassifier, load, save
from mlm_nbdev.core import memory
from mlm_nbdev.saving.contents import PARTS

STORED = Path(__file__).with_name("version_1")


@pytest.fixture
def path(tmp_path):
    save(load(STORED / "table_regressor.mlm"), path := tmp_path / "model.mlm")
    return path


def copy_of(model, path):
    save(model, path)
    return load(path)


def header_of(path):
    with zipfile.ZipFile(path) as archive:
        return json.loads(archive.read("model.json"))


def rewrite(path, changes):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in (members | changes).items():
            archive.writestr(name, content)


@pytest.mark.parametrize("name", CASES)
def test_the_files_of_version_1_keep_their_answers(name):
    with np.load(STORED / f"{name}.npz") as expected:
        assert_same(answers(load(STORED / f"{name}.mlm"), name), dict(expected), 1e-4)


def test_those_files_hold_every_part():
    texts = "".join(json.dumps(header_of(path)) for path in STORED.glob("*.mlm"))
    assert [part for part in PARTS if f'{{"{part}": {{' not in texts] == []


@pytest.mark.parametrize("name", CASES)
def test_a_loaded_model_answers_identically_and_has_the_same_attributes(name, path):
    loaded = copy_of(model := fit(name), path)
    assert_same(answers(loaded, name), answers(model, name), 0)
    public = [name for name in dir(model) if name[-1] == "_" and name[0] != "_"]
    for name in public:
        assert hasattr(loaded, name) == hasattr(model, name), name
        if isinstance(value := getattr(model, name, None), np.ndarray | float | int):
            np.testing.assert_array_equal(getattr(loaded, name), value, strict=True)


@each(EVERY)
def test_every_setting_survives(model, path):
    X, y, queries = problem(model)
    loaded = copy_of(model := fitted(model, X, y), path)
    assert loaded.get_params() == model.get_params()
    assert_same(outputs(loaded, queries), outputs(model, queries), 0)


@pytest.mark.parametrize("kind", [MLMClassifier, SRKNNClassifier])
@pytest.mark.parametrize(
    "labels",
    [
        np.array([True, False]),
        np.array([2**62 + 1, 3]),
        np.array([1, 2], np.uint8),
        np.array([1, 2], np.float32),
        np.array(["1", '"}\n\u00e9\udc80'], object),
        np.array(["2020-01-01", "2021-01-01"], "datetime64[D]"),
    ],
    ids=lambda labels: str(labels.dtype),
)
def test_labels_and_names_keep_their_types(kind, labels, path):
    X = pd.DataFrame({"$é": [0.0, 1, 5, 6], "b": 1.0})
    loaded = copy_of(model := kind().fit(X, labels.repeat(2)), path)
    np.testing.assert_array_equal(loaded.predict(X), model.predict(X), strict=True)
    with pytest.raises(ValueError, match="feature names"):
        loaded.predict(X[["b", "$é"]])


def test_a_small_model_of_many_rows_takes_kilobytes_and_cannot_go_on(path):
    X = np.random.default_rng(0).random((3000, 4))
    model = MLMRegressor(n_references=20, references="random", metric="euclidean")
    model.partial_fit(X[:2000], X[:2000, 0]).partial_fit(X[2000:], X[2000:, 0])
    loaded = copy_of(model, path)
    assert path.stat().st_size < 20_000
    with pytest.raises(ValueError, match="no training state"):
        loaded.partial_fit(X, X[:, 0])
    assert np.array_equal(
        pickle.loads(pickle.dumps(loaded)).predict(X), model.predict(X)
    )
    assert loaded.fit(X, X[:, 1]).partial_fit(X, X[:, 1]).score(X, X[:, 1]) > 0.9


def first_rows(X, y):
    return np.arange(2)


def test_a_refused_or_failed_save_leaves_the_old_file(path, monkeypatch):
    before, X, y = path.read_bytes(), [[0], [1], [2]], [0, 1, 0]
    with pytest.raises(ValueError, match=r"references .* 'first_rows'"):
        save(MLMClassifier(references=first_rows).fit(X, y), path)
    with pytest.raises(TypeError, match="got a Pipeline"):
        save(make_pipeline(MLMClassifier()).fit(X, y), path)
    with pytest.raises(NotFittedError):
        save(clone(model := load(path)), path)
    with pytest.raises(FileNotFoundError, match="folder does not exist"):
        save(model, path.parent / "missing" / "model.mlm")

    def full_disk(*args, **kwargs):
        raise OSError("No space left on device")

    monkeypatch.setattr(np.lib.format, "write_array", full_disk)
    with pytest.raises(OSError, match="No space"):
        save(model, path)
    assert list(path.parent.iterdir()) == [path] and path.read_bytes() == before


def test_damage_anywhere_is_refused_or_harmless(path):
    whole, expected = path.read_bytes(), answers(load(path), "table_regressor")
    refused = 0
    for place in range(2, len(whole), len(whole) // 60):
        path.write_bytes(whole[:place])
        with pytest.raises(ValueError, match="damaged"):
            load(path)
        path.write_bytes(
            whole[:place] + bytes([whole[place] ^ 16]) + whole[place + 1 :]
        )
        try:
            assert_same(answers(load(path), "table_regressor"), expected, 0)
        except ValueError as error:
            refused += str(path) in str(error)
    assert refused > 30


def test_foreign_newer_and_edited_files_are_named(path):
    header, foreign = header_of(path), path.with_name("foreign.npz")
    np.savez(foreign, a=[1])
    for content in foreign.read_bytes(), b"", pickle.dumps(MLMClassifier()):
        foreign.write_bytes(content)
        with pytest.raises(ValueError, match="not a model file"):
            load(foreign)
    rewrite(path, {"model.json": json.dumps(header | {"version": 2})})
    with pytest.raises(ValueError, match=r"version 2, which is newer.*Upgrade"):
        load(path)
    header["model"]["estimator"] = "Pipeline"
    rewrite(path, {"model.json": json.dumps(header)})
    with pytest.raises(ValueError, match="edited"):
        load(path)


def test_a_file_that_unpacks_beyond_free_memory_is_refused(path, monkeypatch):
    rewrite(path, {"0.npy": bytes(70 * 2**20)})
    monkeypatch.setattr(memory, "_free_bytes", lambda: 2**20)
    with pytest.raises(MemoryError, match="Unpacking"):
        load(path)
