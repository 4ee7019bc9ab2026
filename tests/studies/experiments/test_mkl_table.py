import numpy as np
import pytest

from idk.runs import run
from idk.studies.experiments import mkl_table
from idk.studies.experiments.mkl_table import WEIGHTS, MklTableSettings
from idk.studies.experiments.published import MKL_TABLE
from tests.shared import shared


def test_house_votes_and_spect_match_the_slides():
    tables, remarks = mkl_table.load_tables(shared("uci"))
    assert (list(tables), remarks) == (list(MKL_TABLE), ())
    settings = MklTableSettings()
    result = mkl_table.summarise(
        settings, run(mkl_table.plan(settings, {n: tables[n] for n in ("house-votes", "spect")}))
    )
    rows = result.rows
    np.testing.assert_allclose(rows.auc, rows.published_auc, atol=1)
    np.testing.assert_allclose(rows.ratio, rows.published_ratio, rtol=0.08)
    np.testing.assert_allclose(rows[WEIGHTS].sum(axis=1), 1)
    assert "slides' on house-votes and spect. RM-GD has the lowest ratio on 2 of 2" in result.caption


@pytest.mark.parametrize(
    ("auc", "ratio", "verdict"), [(0.9, 1.07, "on spect"), (1.1, 1, "on no"), (0, 0.9, "on no")]
)
def test_the_verdict_follows_the_numbers(auc, ratio, verdict):
    same = {"dataset": "spect", "weights": [0.5, 0.5] + [0] * 8, "converged": False}
    fits = [
        {"method": m, "auc": p[0] + auc, "ratio": p[2] * ratio, **same} for m, p in MKL_TABLE["spect"].items()
    ]
    result = mkl_table.summarise(MklTableSettings(), {"0": {"fits": fits}})
    assert f"slides' {verdict}" in result.caption
    assert result.rows[["kernels_kept", "effective_kernels"]].eq(2).all(axis=None)
    assert "3 of 3 fits did not converge." in result.notes


def test_a_resumed_run_does_not_reuse_other_datas_splits():
    X, y = np.eye(6), np.arange(6) % 2
    first, other = (mkl_table.plan(MklTableSettings(), {"spect": (X, labels)}) for labels in (y, 1 - y))
    assert not set(first.tasks) & set(other.tasks)
