"""The trial extractor: a report of a trial in, its groups, outcomes and results out. See docs/extraction.md."""

from dataclasses import replace

from acres_db.text.document import Document
from acres_db.text.span import Span
from acres_db.text.tokens import Tokens
from acres_db.trials.confidence import Judge, evidence_for, shipped_judge
from acres_db.trials.drafts import Draft, RowDraft, draft_trial
from acres_db.trials.effects import RATIOS
from acres_db.trials.group_names import group_label, group_name
from acres_db.trials.mentions import Extent
from acres_db.trials.outcomes import OutcomeList, named_outcomes, outcome_of_row
from acres_db.trials.participants import find_ages, find_conditions, randomized_token
from acres_db.trials.qualifiers import basis_of, counts_people
from acres_db.trials.reading import read_abstract, shipped_networks
from acres_db.trials.report import Contrast, Group, Result, TrialReport
from acres_db.trials.results import stated_count
from acres_db.trials.times import follow_up, time_of_definition, time_point

EXTRACTOR_VERSION = 1
LEAST_CONFIDENCE = 0.4  # comparisons below this are not stored


def extract_trial(document: Document) -> TrialReport:
    tokens = Tokens(document)
    if len(tokens.bounds) < 3:
        return TrialReport()
    return report_of(draft_trial(read_abstract(tokens, shipped_networks())), shipped_judge)


def report_of(draft: Draft, judge: Judge) -> TrialReport:
    reading = draft.reading
    outcomes = OutcomeList(reading)
    results = [result for row in draft.rows if (result := _result(draft, row, outcomes, judge))]
    named = {extent: outcomes.add_named(extent) for extent in named_outcomes(reading)}
    return TrialReport(
        find_conditions(reading),
        find_ages(reading),
        stated_count(reading, randomized_token(reading)),
        follow_up(reading.tokens),
        tuple(_group(draft, arm) for arm in draft.is_control),
        tuple(outcomes.outcomes),
        (*results, *_results_without_figures(draft, named)),
    )


def _group(draft: Draft, number: int) -> Group:
    assert draft.arms
    reading, arm = draft.reading, draft.arms.arms[number]
    span = reading.tokens.span(*reading.mentions.extents[arm.shown])
    name = group_name(reading, arm)
    return Group(
        name,
        span,
        "control" if draft.is_control[number] else "experimental",
        stated_count(reading, arm.size_at),
        tuple(reading.tokens.span(*reading.mentions.extents[mention]) for mention in arm.mentions),
        group_label(reading, arm, name),
    )


def _sentences(tokens: Tokens, first: int, last: int) -> Span:
    return tokens.span(tokens.sentence_range(first)[0], tokens.sentence_range(last)[-1])


def _result(draft: Draft, result: RowDraft, outcomes: OutcomeList, judge: Judge) -> Result | None:
    tokens, row, words = draft.reading.tokens, result.row, result.words
    outcome = outcome_of_row(draft.reading, words, outcomes.primaries)
    if not outcome or not tokens.sentence[row.cells[0].first]:
        return None
    groups = [list(draft.is_control).index(cell.arm) for cell in row.cells]
    contrasts = tuple(
        Contrast(
            groups[a], groups[b], round(confidence, 4), tuple(found.effect for found in result.pair_statistics[pair])
        )
        for pair, (a, b) in enumerate(result.pairs)
        if (confidence := judge(evidence_for(draft, result, pair))) >= LEAST_CONFIDENCE
    )
    if not contrasts:
        return None
    time = time_point(tokens, words.time) if words.time else None
    if not time and words.generic and words.definition:
        time = time_of_definition(tokens, words.definition)
    paired = [found for own in result.pair_statistics for found in own]
    return Result(
        outcomes.add(outcome),
        _sentences(tokens, row.cells[0].first, row.cells[-1].first),
        tuple(
            replace(measurement, group=group) for measurement, group in zip(result.measurements, groups, strict=True)
        ),
        contrasts,
        tuple(found.effect for found in result.statistics if found not in paired),
        time,
        tokens.span(*words.subgroup) if words.subgroup else None,
        result.analysis,
        basis_of(tokens, row),
        counts_people(tokens, row),
    )


def _results_without_figures(draft: Draft, named: dict[Extent, int]) -> list[Result]:
    """A ratio or an NNT with no figures for the groups is kept for the outcome named just before it."""
    tokens = draft.reading.tokens
    results, reached = [], -1
    for found in draft.spare_effects:
        sentence = tokens.sentence_range(found.first)
        earlier = [e for e in named if e[0] in sentence and reached < e[0] <= found.last]
        reached = found.last if found.effect.kind else reached
        is_about_risk = found.effect.kind in (*RATIOS, "NNT", "NNH", "relative risk reduction")
        has_figures = any(earlier and earlier[-1][0] < row.row.cells[0].first < found.first for row in draft.rows)
        if earlier and is_about_risk and not has_figures and _compares_groups(draft, sentence):
            results.append(
                Result(named[earlier[-1]], _sentences(tokens, found.first, found.last), effects=(found.effect,))
            )
    return results


def _compares_groups(draft: Draft, sentence: range) -> bool:
    """The ratios of risk factors and predictors are not effects of the treatment."""
    words = draft.reading.tokens.words[sentence.start : sentence.stop]
    if any(word.startswith(("predict", "prognos", "correlat")) or word == "factors" for word in words):
        return False
    return "associated" not in words or any(first in sentence for first, _ in draft.reading.mentions.extents)
