import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from idk.tables import SAMPLES, BitEncoder, read_table


@parametrize_with_checks([BitEncoder()])
def test_it_is_a_scikit_learn_transformer(estimator, check, monkeypatch):
    if "array_api" in check.func.__name__:
        monkeypatch.setenv("SCIPY_ARRAY_API", "1")
    check(estimator)


@pytest.mark.parametrize("dtype", [bool, np.uint8, float, str, object])
def test_clean_bits_come_out_as_they_went_in(dtype):
    bits = np.array([[0, 1, 1, 0], [1, 0, 1, 0], [1, 1, 1, 0]])
    X = bits.astype(dtype)
    X.flags.writeable = False
    encoder = BitEncoder().fit(X)
    assert np.array_equal(encoder.transform(X), bits)
    assert np.array_equal(encoder.transform((1 - bits).astype(dtype)), 1 - bits)


def test_products_of_rows_count_without_overflow():
    bits = BitEncoder().fit_transform(np.ones((2, 300), dtype=np.uint8))
    assert (bits @ bits.T == 300).all()


def test_only_the_training_rows_are_learned_from():
    frame = read_table(b"size,pet,label\n1.5,cat,p\n2.5,dog,q\n9.5,eel,p\n,,q\n").frame
    encoder = BitEncoder().fit(frame[:2])
    assert encoder.get_feature_names_out().tolist() == ["size > 1.5", "pet = cat", "pet = dog"]
    assert encoder.transform(frame[2:]).tolist() == [[1, 0, 0], [0, 0, 0]]


def test_many_numbers_are_cut_into_eighths():
    bits = BitEncoder().fit_transform(np.arange(80.0)[:, None] ** 3)
    assert bits.sum(axis=0).tolist() == [70, 60, 50, 40, 30, 20, 10]


def test_a_mostly_constant_number_keeps_a_bit():
    for values in (np.r_[np.zeros(200), 1:20], np.r_[np.full(200, 50), 1:20]):
        assert BitEncoder().fit_transform(values[:, None]).std(axis=0).min() > 0


def test_a_plain_frame_of_text():
    encoder = BitEncoder().fit(pd.DataFrame({"a": ["ja", "nein", "?"], "b": ["m", "f", "f"]}))
    new = pd.DataFrame({"a": ["JA", None, "vielleicht"], "b": ["x", "M", "f"]})
    assert encoder.transform(new).tolist() == [[1, 0, 0], [0, 1, 1], [0, 0, 0]]


def test_negations_give_every_row_the_same_length():
    encoder = BitEncoder(negations=True).set_output(transform="pandas")
    bits = encoder.fit_transform(pd.DataFrame({"a": [0, 1], "b": [0, 1]}))
    assert list(bits) == ["a", "b", "not a", "not b"]
    assert bits.to_numpy().tolist() == [[0, 0, 1, 1], [1, 1, 0, 0]]


@pytest.mark.parametrize(("name", "classes"), [("switches.csv", 2), ("survey.csv", 2), ("cards.arff", 3)])
def test_each_sample_file_holds_a_rule_that_a_pipeline_learns(name, classes):
    table = read_table(SAMPLES[name]())
    rows = np.random.default_rng(0).permutation(len(table.y))
    model = make_pipeline(BitEncoder(), SVC(C=100))
    assert len(table.class_counts) == classes
    assert cross_val_score(model, table.frame.iloc[rows], table.y[rows]).mean() > 0.8
