"""Trials with known figures, stored without the extractor, so that tests of later stages need no model."""

from dataclasses import replace

from acres_db.analysis import appraised
from acres_db.article import Article, Section
from acres_db.etl.article_rows import encode
from acres_db.etl.keys import new_article_id
from acres_db.etl.load import Loader
from acres_db.etl.studies import link_studies
from acres_db.evidence.design import classify_design
from acres_db.text.document import Document
from acres_db.text.span import Span
from acres_db.trials.report import Contrast, Count, Effect, Group, Measurement, Outcome, Result, Time, TrialReport


def result(outcome="death", treated=(10, 100), control=(30, 100), **options):
    """A figure is (events, total) or (events, total, percent), with None for what is not stated.

    Options: polarity, orientation, confidence, effects (dicts of Effect's fields), time ((words, days)), subgroup,
    and Result's analysis, basis and counts_people.
    """
    return {"outcome": outcome, "figures": (treated, control), **options}


def trial(
    pmid,
    *results,
    treatment="bisoprolol",
    comparator="placebo",
    condition="heart failure",
    roles=("experimental", "control"),
    sizes=(None, None),
    follow_up=("2 years", 730),
    flags=None,
    **record,
):
    """An Analysis to `store`. `flags` are fields of StudyDesign, and `record` those of Article."""
    text = _Text()
    text.add("We randomly assigned patients with ")
    conditions = (text.add(condition, " to "),)
    groups = []
    for name, role, size, after in zip((treatment, comparator), roles, sizes, (" or ", ". "), strict=True):
        span = text.add(name, " (n = " if size else after)
        groups.append(Group(name, span, role, size and Count(size, text.add(str(size), f"){after}"))))
    if follow_up:
        text.add("Follow-up lasted ")
        follow_up = Time(text.add(follow_up[0], ". "), follow_up[1])
    built = [_result(text, position, groups, **spec) for position, spec in enumerate(results or [result()])]
    outcomes, found = zip(*built, strict=True)
    record = {"title": f"Trial {pmid} of {treatment} or {comparator} in {condition}", "year": 2000, **record}
    record.setdefault("publication_types", ("Randomized Controlled Trial",))
    document = Document(Article(pmid=pmid, sections=(Section(None, text.value.strip()),), **record))
    report = TrialReport(conditions, follow_up=follow_up, groups=tuple(groups), outcomes=outcomes, results=found)
    plain = {"design": "randomized trial", "secondary": False, "acronym": None}
    return appraised(document, replace(classify_design(document), **plain | (flags or {})), report)


def store(connection, *analyses):
    by_id = {new_article_id(analysis.document.article): analysis for analysis in analyses}
    Loader(connection).load([encode(by_id)], remove=by_id)
    link_studies(connection)


def _result(
    text, position, groups, outcome, figures, polarity="bad", orientation="patient", confidence=0.97, **options
):
    start = len(text.value)
    if time := options.pop("time", None):
        text.add("At ")
        options["time"] = Time(text.add(time[0], ", "), time[1])
    if subgroup := options.get("subgroup"):
        text.add("Among ")
        options["subgroup"] = text.add(subgroup, ", ")
    text.add("we recorded " if len(text.value) > start else "We recorded ")
    named = Outcome(outcome, text.add(outcome, " in "), polarity, orientation, primary=position == 0)
    measurements = []
    for at, (group, figure) in enumerate(zip(groups, figures, strict=True)):
        events, total, percent = (*figure, None)[:3]
        counted = "/".join(str(number) for number in (events, total) if number is not None and events is not None)
        words = " ".join(filter(None, [counted, percent is not None and f"({percent}%)"]))
        span = text.add(words, f" with {group.name}{'' if at else ' and '}")
        measurements.append(Measurement(at, span, events, percent, None if total is None else Count(total, span)))
    effects = tuple(
        Effect(text.add(f"; {' '.join(map(str, effect.values()))}"), **effect) for effect in options.pop("effects", ())
    )
    text.add(".")
    sentence = Span(start, len(text.value), text.value[start:])
    text.add(" ")
    return named, Result(position, sentence, tuple(measurements), (Contrast(0, 1, confidence, effects),), **options)


class _Text:
    value = ""

    def add(self, words, after=""):
        span = Span(len(self.value), len(self.value) + len(words), words)
        self.value += words + after
        return span
