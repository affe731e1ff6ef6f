import pytest

from acres_db.article import Article, Section
from acres_db.text.document import Document
from acres_db.text.tokens import Tokens
from acres_db.trials.effects import find_effects
from acres_db.trials.polarity import phrase_log_odds
from acres_db.trials.times import days_in, follow_up


def tokens_of(text):
    return Tokens(Document(Article("Title", (Section(None, text),))))


def effects_in(text):
    return [found.effect for found in find_effects(tokens_of(text))]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(hazard ratio [HR], 0.74; 95% confidence interval [CI], 0.65 to 0.85)", ("hazard ratio", 0.74, 0.65, 0.85)),
        ("(relative risk of relapse, 0.70; 95 percent confidence interval, 0.6 to 0.8)", ("risk ratio", 0.7, 0.6, 0.8)),
        ("(OR 2·10 [1·20–3·68])", ("odds ratio", 2.1, 1.2, 3.68)),
        ("(aOR = 1.5, 95% CI [0.9, 2.5])", ("odds ratio", 1.5, 0.9, 2.5)),
        ("(difference, −4.0 percentage points; 95% CI, −7.5 to −0.5)", ("risk difference", -0.04, -0.075, -0.005)),
        ("a relative risk reduction of 30% (95% CI 10-45%)", ("relative risk reduction", 0.3, 0.1, 0.45)),
        ("The number needed to treat was 8 (95% CI 5 to 20).", ("NNT", 8, 5, 20)),
        ("(RR 0.5; 95% CI 1.1 to 2.0)", ("risk ratio", 0.5, None, None)),
    ],
)
def test_reported_effects(text, expected):
    (effect,) = effects_in(text)
    assert (effect.kind, effect.value, effect.low, effect.high) == expected


@pytest.mark.parametrize("text", ["The RR was 74.1%.", "HR was 72 a minute.", "The mean difference was 2.5 kg."])
def test_look_alikes_are_not_effects(text):
    assert effects_in(text) == []


def test_a_ratio_named_once_names_the_later_ones():
    first, second = effects_in("Stroke fell (HR 0.90, 95% CI 0.80-1.02). So did death (0.84, 0.72-0.98, p=0.027).")
    assert (second.kind, second.value, second.high, second.p_value) == (first.kind, 0.84, 0.98, 0.027)


def test_a_test_of_the_margin_is_not_a_test_of_difference():
    margin, difference = effects_in("It was 5% vs 6% (P<0.001 for noninferiority; P=0.40 for superiority).")
    assert (margin.for_noninferiority, difference.for_noninferiority) == (True, False)


def test_tests_of_trend_and_interaction_are_left_out():
    assert effects_in("It was 5% vs 9% (P for interaction = 0.01; p=0.02 for trend).") == []


@pytest.mark.parametrize(
    ("text", "days"),
    [("12 weeks", 84), ("day 28", 28), ("48 h", 2), ("two years", 730.5), ("0-4 wk", 28), ("at discharge", None)],
)
def test_days(text, days):
    assert days_in(text) == days


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Patients were followed up for a mean of 1.3 years.", "1.3 years"),
        ("During a median follow-up of 18 months, few died.", "18 months"),
        ("They were assigned to carvedilol or placebo for a mean period of 10.4 months.", "10.4 months"),
        ("This was a 12-week, randomized, double-blind trial.", "12-week"),
        ("After a 2-week run-in the study began.", None),
        ("We saw them at 3-month follow-up and at 12-month follow-up.", None),
    ],
)
def test_follow_up(text, expected):
    time = follow_up(tokens_of(text))
    assert (time and time.span.text) == expected


@pytest.mark.parametrize(
    ("good", "bad"),
    [
        ("freedom from relapse", "relapse"),
        ("no nausea", "nausea"),
        ("healing", "failure to heal"),
        ("HbA1c <7%", "died"),
    ],
)
def test_polarity_of_phrases(good, bad):
    assert phrase_log_odds(good) > 0 > phrase_log_odds(bad)
