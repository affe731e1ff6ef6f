"""The expected figures are those of metafor 3.8.1: rma(measure="RR", method="REML", test="knha")."""

import pytest
from scipy import stats

from acres_db.answers.meta_analysis import Counts, meta_analyse, student_975

# metafor's dat.bcg: tuberculosis among the vaccinated and the controls.
BCG = [
    (4, 123, 11, 139), (6, 306, 29, 303), (3, 231, 11, 220), (62, 13598, 248, 12867), (33, 5069, 47, 5808),
    (180, 1541, 372, 1451), (8, 2545, 10, 629), (505, 88391, 499, 88391), (29, 7499, 45, 7277), (17, 1716, 65, 1665),
    (186, 50634, 141, 27338), (5, 2498, 3, 2341), (27, 16913, 29, 17854),
]  # fmt: skip
ZERO_CELLS = [(0, 50, 6, 48), (3, 120, 0, 118), (12, 300, 25, 305), (0, 40, 0, 42), (20, 20, 14, 21)]
TOO_ALIKE = [(100, 1000, 120, 1000), (101, 1000, 121, 1000), (99, 1000, 120, 1000)]


@pytest.mark.parametrize(
    ("trials", "ratio_low_high_tau2_i2_weight"),
    [
        (BCG, (0.489421, 0.330072, 0.725698, 0.313243, 0.922214, 0.050595)),
        (ZERO_CELLS, (0.847126, 0.186010, 3.857976, 0.611604, 0.711297, 0.094619)),
        # Hartung-Knapp gives 0.818 to 0.844 here, far surer than 6,000 patients allow. These are from test="z".
        (TOO_ALIKE, (0.831029, 0.719206, 0.960238, 0.0, 0.0, 0.332863)),
    ],
)
def test_agrees_with_metafor(trials, ratio_low_high_tau2_i2_weight):
    found = meta_analyse([Counts(*trial) for trial in trials])
    figures = (*found.pooled, found.tau_squared, found.i_squared, found.weights[0])
    assert figures == pytest.approx(ratio_low_high_tau2_i2_weight, abs=2e-6)


@pytest.mark.parametrize("freedom", [1, 2, 3, 4, 7, 30, 199])
def test_t_quantile_agrees_with_scipy(freedom):
    assert student_975(freedom) == pytest.approx(stats.t.ppf(0.975, freedom))
