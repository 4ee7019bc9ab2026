from types import SimpleNamespace
from urllib.error import URLError

import numpy as np
import pandas as pd
import pytest
from scipy.io import arff

from idk.datasets import uci
from idk.datasets.uci import RECIPES, UnreachableError, load_uci
from tests.shared import shared


@pytest.mark.parametrize("name", RECIPES)
def test_raw_files_give_the_clean_tables(name):
    X, y = load_uci(name, shared("uci"))
    clean = pd.read_csv(shared(f"boolean/{name}.csv")).to_numpy()
    assert sorted(map(tuple, np.column_stack([X, y]))) == sorted(map(tuple, clean))


@pytest.mark.parametrize("name", RECIPES)
def test_openml_gives_the_same_rows_in_the_same_order(name, monkeypatch):
    folder, recipe, asked = shared("uci"), RECIPES[name], []

    def fetch(title, **options):
        asked.append((title, options["version"]))
        raw = pd.concat(pd.DataFrame(arff.loadarff(folder / file)[0]) for file in reversed(recipe.files))
        return SimpleNamespace(frame=raw.map(bytes.decode).replace("?", np.nan).astype("category"))

    monkeypatch.setattr(uci, "fetch_openml", fetch)
    for fetched, read in zip(load_uci(name), load_uci(name, folder), strict=True):
        np.testing.assert_array_equal(fetched, read)
    assert asked == [(recipe.openml, 1)]


def test_offline(monkeypatch):
    def fetch(*_, **__):
        raise URLError("no route")

    monkeypatch.setattr(uci, "fetch_openml", fetch)
    with pytest.raises(UnreachableError, match="OpenML could not be reached"):
        load_uci("spect")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (None, "does not exist"),
        ("a,b\n1,2\n", "not a readable ARFF"),
        ("@relation r\n@attribute a {n,y}\n@data\ny\n", "lacks the attribute class"),
        ("@relation r\n@attribute a {n,y}\n@attribute Class {democrat}\n@data\ny,democrat\n", "two complete"),
    ],
)
def test_bad_files(tmp_path, text, message):
    if text:
        (tmp_path / "vote.arff").write_text(text)
    with pytest.raises(ValueError, match=message):
        load_uci("house-votes", tmp_path)
