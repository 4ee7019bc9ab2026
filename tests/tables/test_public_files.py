"""Public files as students bring them, against their manifest."""

import json

import numpy as np
import pandas as pd
import pytest

from idk.tables import LabelError, read_table
from tests.shared import shared


def entries(graded):
    files = json.loads(shared("uploads/manifest.json").read_text())["files"]
    return [entry for entry in files if (len(entry["class_counts"]) > 10) == graded]


def test_each_file_gives_its_rows_classes_and_missing_cells():
    found, expected = {}, {}
    for entry in entries(graded=False):
        name = entry["file"]
        table = read_table(
            shared(f"uploads/{name}"), entry["label_position"] if entry["label_must_be_given"] else None
        )
        aside = [column.position for column in table.columns if column.kind == "ignore"]
        found[name] = len(table.y), table.class_counts, table.missing_cells, table.label_position, aside
        expected[name] = (
            *(entry[key] for key in ("rows", "class_counts", "missing_feature_cells", "label_position")),
            [column["position"] for column in entry["id_like_columns"]],
        )
    assert len(found) == 24
    assert found == expected


def test_a_grade_asks_for_a_threshold():
    graded = entries(graded=True)
    assert len(graded) == 2
    for entry in graded:
        path = shared(f"uploads/{entry['file']}")
        with pytest.raises(LabelError, match=r'"G3".*threshold'):
            read_table(path)
        passed = sum(count for grade, count in entry["class_counts"].items() if int(grade) >= 10)
        table = read_table(path, threshold=10)
        assert table.class_counts == {"< 10": entry["rows"] - passed, "≥ 10": passed}
        assert table.frame.shape[1] == entry["n_features"]


@pytest.mark.parametrize(
    "name", ["audiology", "house-votes", "kr-vs-kp", "monks-2", "primary-tumor", "spect"]
)
def test_a_clean_table_keeps_its_bits(name):
    path = shared(f"boolean/{name}.csv")
    assert np.array_equal(read_table(path).X, pd.read_csv(path).drop(columns="label"))
