"""An answer's figures in words, the same in the terminal, on the site and in every export."""

from collections import Counter

from acres_db.answers.answer import TRUSTED, UNCLEAR, Answer, Finding, Pooled, Source

CAUTION = (
    "Results were read from abstracts by machine: check each against its sentence before acting on it. "
    "Grades follow the Strength of Recommendation Taxonomy (SORT), and rate the evidence whichever way it points."
)


def percent(fraction: float) -> str:
    digits = 2 if 0 < abs(fraction) < 0.001 else 1
    return f"{100 * fraction:.{digits}f}%".replace("-", "−")


def ratio(value: float, low: float, high: float) -> str:
    return f"{value:.2f} ({low:.2f} to {high:.2f})"


def pooled_ratio(pooled: Pooled) -> str:
    return ratio(pooled.risk_ratio, pooled.low, pooled.high)


def pooled_sentence(pooled: Pooled) -> str:
    times = dict.fromkeys(duration(days) for days in (pooled.shortest_days, pooled.longest_days) if days)
    over = f", over {' to '.join(times)}" if times else ""
    return (
        f"Pooled risk ratio for {pooled.outcome} {pooled_ratio(pooled)}, I² {pooled.i_squared:.0%}; "
        f"{pooled.trials} of {pooled.eligible} eligible trials pooled ({pooled.participants:,} patients). "
        f"At the median control risk of {percent(pooled.control_risk)}{over}: "
        f"{number_needed(pooled) or 'no difference'}."
    )


def duration(days: float) -> str:
    for unit, length, from_days in (("year", 365.25, 360), ("month", 30.44, 60), ("day", 1, 1), ("hour", 1 / 24, 0)):
        if days >= from_days:
            count = f"{round(days / length, 1):g}"
            return f"{count} {unit}{'' if count == '1' else 's'}"
    return ""


def number_needed(result: Finding | Pooled) -> str:
    """Such as "NNT 19 (13 to 33)", or "NNT 14 (NNT 5 to ∞ to NNH 15)" where the interval spans no difference."""
    if not (result.nnt or result.nnh):
        return ""
    name = "NNT" if result.nnt else "NNH"
    interval = result.nnt_interval or ""
    interval = interval if "∞" in interval else interval.removeprefix(f"{name} ")
    return f"{name} {result.nnt or result.nnh}" + (f" ({interval})" if interval else "")


def arr(finding: Finding) -> str:
    if finding.arr is None:
        return ""
    if finding.arr_low is None or finding.arr_high is None:
        return percent(finding.arr)
    about = "about " if finding.interval_approximate else ""
    return f"{percent(finding.arr)} ({about}{percent(finding.arr_low)[:-1]} to {percent(finding.arr_high)[:-1]})"


def risks(finding: Finding) -> tuple[str, str]:
    """Each group's figures. A count is shown only where the abstract states it."""
    return (
        _risk(finding.treatment_events, finding.treatment_total, finding.treatment_risk),
        _risk(finding.comparator_events, finding.comparator_total, finding.comparator_risk),
    )


def _risk(events: int | None, total: int | None, risk: float | None) -> str:
    if events is not None:
        return f"{events}" + (f"/{total}" if total else "") + (f" ({percent(risk)})" if risk is not None else "")
    return "" if risk is None else percent(risk) + (f" of {total}" if total else "")


def result(finding: Finding) -> str:
    if finding.confidence is not None and finding.confidence < UNCLEAR:
        return "unclear"
    if finding.benefit in ("better", "worse"):
        return finding.benefit
    return (
        "no difference shown"
        if finding.direction == "no difference" or finding.benefit != "unknown"
        else finding.direction or ""
    )


def certainty(finding: Finding) -> str:
    if finding.confidence is None:
        return ""
    kind = "from the words" if finding.basis == "words" else "trusted" if finding.confidence >= TRUSTED else "check"
    return f"{int(finding.confidence * 100) / 100:.2f}, {kind}"


def citation(source: Source) -> str:
    authors = source.authors.split("; ") if source.authors else []
    names = ", ".join(authors[:3]) + (", et al" if len(authors) > 3 else "")
    place = f"{source.year or ''}" + (f";{source.volume}" if source.volume else "")
    place += (f"({source.issue})" if source.issue else "") + (f":{source.pages}" if source.pages else "")
    parts = (names, source.title, source.journal, place.lstrip(";:"), source.pmid and f"PMID {source.pmid}")
    return " ".join(part if part.endswith((".", "?")) else f"{part}." for part in parts if part)


def describe_source(source: Source) -> str:
    size = f"{source.participants:,} patients" if source.participants else ""
    return ", ".join(
        filter(None, (source.design, f"level {source.level}" if source.level else "", size, source.population))
    )


def read_as(answer: Answer) -> str:
    parts = [
        f"{role}: {words}"
        for role in ("population", "intervention", "comparator", "outcome")
        if (words := getattr(answer, role))
    ]
    return f"Read as a question of {answer.question_type}; {'; '.join(parts)}."


def counts(answer: Answer) -> str:
    return f"Articles: {answer.found} found, {answer.included} included, {answer.excluded} excluded."


def exclusions(answer: Answer) -> list[str]:
    reasons = Counter(source.reason for source in answer.excluded_articles)
    return [f"{reason} ({count})" for reason, count in reasons.most_common()]
