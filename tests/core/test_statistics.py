import math
from fractions import Fraction

import duckdb
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from statsmodels.stats.proportion import confint_proportions_2indep

from acres_db.schema import migrations

arms = st.integers(1, 50_000).flatmap(
    lambda total: st.tuples(st.one_of(st.sampled_from([0, total]), st.integers(0, total)), st.just(total))
)
seeded = settings(derandomize=True, deadline=None, max_examples=150)


@pytest.fixture(scope="module")
def sql():
    with duckdb.connect() as connection:
        connection.execute(migrations()[6].read_text(encoding="utf-8"))
        yield lambda expressions: connection.execute(f"SELECT {expressions}").fetchone()


def limits(sql, macro, one, other):
    risks = f"{one[0]} / {one[1]}, {one[1]}::BIGINT, {other[0]} / {other[1]}, {other[1]}::BIGINT"
    return sql(f"{macro}({risks}, -1), {macro}({risks}, 1)")


@seeded
@given(arms, arms)
@example((0, 20), (0, 30))
@example((20, 20), (30, 30))
@example((0, 20), (30, 30))
@example((10, 50), (20, 100))
def test_risk_difference_interval_agrees_with_statsmodels(sql, one, other):
    expected = confint_proportions_2indep(*one, *other, method="newcomb", compare="diff")
    assert limits(sql, "newcombe_limit", one, other) == pytest.approx(expected, abs=1e-9)


@seeded
@given(arms, arms)
@example((10, 50), (20, 100))
def test_risk_ratio_interval_agrees_with_statsmodels(sql, one, other):
    found = limits(sql, "risk_ratio_limit", one, other)
    if 0 in (one[0], other[0]) or (one[0], other[0]) == (one[1], other[1]):
        assert found == (None, None)
    else:
        assert found == pytest.approx(confint_proportions_2indep(*one, *other, method="log", compare="ratio"))


@seeded
@given(arms, arms)
@example((10, 50), (20, 100))
def test_odds_ratio_interval_agrees_with_statsmodels(sql, one, other):
    found = limits(sql, "odds_ratio_limit", one, other)
    if one[0] in (0, one[1]) or other[0] in (0, other[1]):
        assert found == (None, None)
    else:
        assert found == pytest.approx(confint_proportions_2indep(*one, *other, method="logit", compare="odds-ratio"))


@seeded
@given(arms, arms)
@example((30, 100), (20, 100))
@example((1, 3), (0, 3))
@example((10, 50), (20, 100))
def test_number_needed_is_the_exact_reciprocal_rounded_up(sql, one, other):
    difference = abs(Fraction(*one) - Fraction(*other))
    [found] = sql(f"number_needed(risk_difference({one[0]} / {one[1]}, {other[0]} / {other[1]}))")
    expected = math.ceil(1 / difference) if difference else None
    # Beyond this, doubles cannot tell a whole number from its neighbour.
    assert found == (expected if (expected or 0) < 50_000 else pytest.approx(expected, rel=1e-4))


@pytest.mark.parametrize(
    ("low", "high", "text"),
    [
        (0.05, 0.25, "NNT 4 to 20"),
        (-0.25, -0.05, "NNH 4 to 20"),
        (-0.0689, 0.216, "NNT 5 to ∞ to NNH 15"),
        (0, 0.2, "NNT 5 to ∞"),
        ("NULL", "NULL", None),
    ],
)
def test_altman_interval(sql, low, high, text):
    assert sql(f"altman_interval({low}, {high})") == (text,)
