"""Say how an answer differs from the one before."""

from collections.abc import Iterable

from acres_db.answers.answer import Answer, Recommendation, Source
from acres_db.answers.formatting import pooled_ratio

_MOST_NAMED = 5


def describe_changes(before: Answer, after: Answer) -> list[str]:
    changes = []
    if before.bottom_line != after.bottom_line:
        changes.append(f"The bottom line was: {before.bottom_line} It is now: {after.bottom_line}")
    old, new = ({source.article_id: source for source in answer.articles} for answer in (before, after))
    reasons = {source.article_id: source.reason for source in after.excluded_articles}
    if added := [_name(source) for key, source in new.items() if key not in old]:
        changes.append(f"Added to the evidence: {_listed(added)}")
    if gone := [f"{_name(s)}, {reasons.get(key, 'no longer found')}" for key, s in old.items() if key not in new]:
        changes.append(f"Removed from the evidence: {_listed(gone)}")
    earlier = {_subject(advice): advice for advice in before.recommendations}
    for advice in after.recommendations:
        if previous := earlier.get(_subject(advice)):
            changes.extend(_compare(previous, advice))
    return list(dict.fromkeys(changes))


def _compare(before: Recommendation, after: Recommendation) -> Iterable[str]:
    if _verdict(before) != _verdict(after):
        yield f"{_subject(after)}: was {_verdict(before)}; now {_verdict(after)}"
    was, now = (pooled_ratio(advice.pooled) if advice.pooled else "not pooled" for advice in (before, after))
    if was != now:
        yield f"{_subject(after)}: pooled risk ratio was {was}; now {now}"
    old, new = (
        {(f.article_id, f.label, f.direction, f.outcome, f.timepoint, f.arr, f.arr_low) for f in advice.findings}
        for advice in (before, after)
    )
    in_both = {finding[0] for finding in old} & {finding[0] for finding in new}
    for label in sorted({finding[1] for finding in new - old if finding[0] in in_both}):
        yield f"The result of {label} has changed"


def _subject(advice: Recommendation) -> str:
    sides = " versus ".join(filter(None, (advice.intervention, advice.comparator)))
    return ", ".join(filter(None, (sides, advice.outcome))) or "The evidence"


def _verdict(advice: Recommendation) -> str:
    return ", ".join(filter(None, (advice.verdict, f"grade {advice.sor_grade}")))


def _name(source: Source) -> str:
    return f"{source.label} (PMID {source.pmid})" if source.pmid and "PMID" not in source.label else source.label


def _listed(names: list[str]) -> str:
    more = len(names) - _MOST_NAMED
    return "; ".join(names[:_MOST_NAMED]) + (f"; and {more} more" if more > 0 else "")
