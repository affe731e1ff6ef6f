"""The pairs of groups in an article that bear on the question, each turned so that the intervention comes first."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations

from acres_db.answers.candidate import Candidate, Comparison
from acres_db.answers.matching import Element, Passage, Search
from acres_db.answers.phrasing import EMPTY_TERMS, says_something
from acres_db.vocabulary import comparator_kind, drug_classes, find_concepts, normalise, treatment_agents
from acres_db.vocabulary.spelling import words

INACTIVE = "placebo or usual care"
UNNAMED = "other treatment"
NAMES_IT = 0.5  # the coverage at which a short text is taken to name an element

_SHORT_FOR_IT = 0.55
_NOT_GIVEN = re.compile(r"\b(?:no|non|not|without|placebo (?:for|of))[ -].*|\S+[ -](?:free|placebo)\b", re.IGNORECASE)
_BARE_DOSE = re.compile(r"[\d.]+[ -]?\w{1,6}(?:/\w+)*(?: (?:dose|group|daily))*|(?:high|low)(?:er)?[ -]dose", re.I)
JOINED = re.compile(r"\+|\b(?:plus|and|with)\b", re.IGNORECASE)
_HEAD_TO_HEAD = re.compile(r"\b(?:versus|vs|compared (?:with|to)|compar(?:ison|ative|ing))\b", re.IGNORECASE)


@dataclass
class Pair:
    treatment: str
    comparator: str | None
    agent: str  # the treatment without its dose, by which trials are grouped
    against: str  # INACTIVE, or the comparator without its dose
    direct: bool = True  # false where the intervention was given only with another drug that the comparator lacks
    named: bool = True  # false where only the user's choice of the article says that these are the question's groups
    fit: float = 0.0  # how closely its names are the question's
    rows: list[Comparison] = field(default_factory=list)


def find_pairs(search: Search, candidate: Candidate) -> list[Pair]:
    """One pair for each treatment and comparator; the doses of a drug share one."""
    pairs: dict[tuple[str, str], Pair] = {}
    for first, second, has_control, row in _contrasts(candidate):
        for is_reversed, fit in _turns(search, candidate, first, second, has_control):
            treatment, comparator = (second, first) if is_reversed else (first, second)
            if not search.comparator and (_BARE_DOSE.fullmatch(treatment) or _is_nameless(comparator, has_control)):
                continue
            fresh = _pair(search, candidate, treatment, comparator)
            pair = pairs.setdefault((fresh.agent, fresh.against), fresh)
            if fit > pair.fit:
                pair.treatment, pair.comparator, pair.fit = treatment, comparator, fit
            if row:
                pair.rows.append({**(_reversed(row) if is_reversed else row), "fit": fit})
    return list(pairs.values())


def _is_nameless(comparator: str, has_control: bool) -> bool:
    """A verdict against "10 mg" or "drug 5 mg" tells the reader nothing."""
    return bool(_BARE_DOSE.fullmatch(comparator)) or not (has_control or says_something(re.sub(r"\d", "", comparator)))


def assumed_pair(search: Search, candidate: Candidate) -> Pair | None:
    """For an article on the question none of whose groups, if it has any, has the question's words for a name."""
    pair = _from_title(search, candidate)
    trial = [(first, second) for first, second, has_control, _ in _contrasts(candidate) if has_control]
    if not pair or not search.intervention or len(set(trial)) != 1:
        return pair
    # "Intervention group" against "control group", or other words for the same thing.
    first, second = trial[0]
    rows = [row for row in candidate.comparisons if (row["treatment"], row["comparator"]) == trial[0]]
    sides = [(search.intervention, 1), *([(search.comparator, -1)] if search.comparator else [])]

    def affinity(side: Element, group: str) -> float:
        return gives(side, candidate, group) + sum(need.credit(candidate.passage(group)) for need in side.needs) / 10

    if sum(sign * (affinity(side, first) - affinity(side, second)) for side, sign in sides) < 0:
        first, second, rows = second, first, [_reversed(row) for row in rows]
    against = pair.against if search.comparator else _pair(search, candidate, first, second).against
    return Pair(first, second, pair.agent, against, rows=rows)


def _from_title(search: Search, candidate: Candidate) -> Pair | None:
    title = candidate.document.title
    named = [concept.name for concept in find_concepts(title) if concept.kind in ("drug", "procedure", "device")]
    intervention = search.intervention
    if intervention:
        named = [name for name in named if intervention.coverage(Passage(name)) > NAMES_IT]
    treatment = named[0] if len(named) == 1 or (named and not intervention) else intervention and intervention.text
    if not treatment:
        return None
    if search.comparator:
        against = INACTIVE if search.comparator.inactive else search.comparator.text
        return Pair(treatment, search.comparator.text, treatment, against)
    is_head_to_head = _HEAD_TO_HEAD.search(title) and "placebo" not in title.lower()
    return Pair(treatment, None, treatment, UNNAMED if is_head_to_head else INACTIVE)


def gives(element: Element, candidate: Candidate, group: str) -> float:
    """How well a group's name says that it got the element. "No aspirin" does not say so."""
    if element.inactive and _is_inactive("", group):
        return 1.0
    given = group if element.inactive else _NOT_GIVEN.sub("", group)
    passage = candidate.passage(" ".join([given, *drug_classes(given)]))
    coverage = element.coverage(passage)
    # A question may describe at length what the abstract calls by a word or two of that description.
    own = Passage(given).terms - EMPTY_TERMS
    is_short_for_it = coverage and own and own <= Passage(element.text).terms and not _is_shared(candidate, group, own)
    return max(coverage, _SHORT_FOR_IT + coverage / 10) if is_short_for_it else coverage


def _is_shared(candidate: Candidate, group: str, terms: frozenset[str]) -> bool:
    return any(arm.words != group and terms <= Passage(arm.words).terms for arm in candidate.arms)


def _contrasts(candidate: Candidate) -> Iterator[tuple[str, str, bool, Comparison | None]]:
    for row in candidate.comparisons:
        yield row["treatment"], row["comparator"], row["comparator_role"] == "control", row
    is_factorial = "factorial" in candidate.document.abstract.lower()
    arms = sorted(candidate.arms, key=lambda arm: arm.role == "control")
    for first, second in combinations(arms, 2):
        # In a factorial trial, the groups of one factor are not rivals of the other's.
        if first.role != "control" and not (is_factorial and comparator_kind(second.words) == "active"):
            yield first.words, second.words, second.role == "control", None


def _turns(
    search: Search, candidate: Candidate, first: str, second: str, has_control: bool
) -> list[tuple[bool, float]]:
    """Whether the two groups must be reversed to fit the question, and how well they then fit."""
    if not search.intervention and search.comparator:
        is_first, is_second = (gives(search.comparator, candidate, group) > NAMES_IT for group in (first, second))
        return [(is_first, 0.0)] if is_first != is_second else []
    if not search.intervention:
        return [(False, 0.0)] if has_control or agent_of(first) == agent_of(second) else [(False, 0.0), (True, 0.0)]
    fits = [_fit(search, search.intervention, candidate, *sides) for sides in ((first, second), (second, first))]
    return [] if fits[0] == fits[1] else [(fits[1] > fits[0], max(fits))]


def _fit(search: Search, intervention: Element, candidate: Candidate, treatment: str, comparator: str) -> float:
    own, other = (gives(intervention, candidate, group) for group in (treatment, comparator))
    if own <= NAMES_IT:
        return 0.0
    if not (asked := search.comparator):
        return own + _likeness(intervention, treatment) if own > other else 0.0
    match = 1.0 if asked.inactive and _is_inactive(treatment, comparator) else gives(asked, candidate, comparator)
    if match <= NAMES_IT or (asked.inactive and own <= other):
        return 0.0
    return own + match + _likeness(intervention, treatment) + _likeness(asked, comparator)


def _likeness(element: Element, group: str) -> float:
    """Doses are no index terms, so the plain words settle "80 mg" against "10 mg", and "A" against "A plus B"."""
    asked, given = set(words(element.text)), set(words(group))
    return (len(asked & given) / len(asked) - 0.1 * (JOINED.search(group) is not None)) / 10


def _pair(search: Search, candidate: Candidate, treatment: str, comparator: str) -> Pair:
    shared = treatment_agents(comparator)
    added = [agent for agent in treatment_agents(treatment) if agent not in shared]
    is_inactive = _is_inactive(treatment, comparator)
    # With groups A, B and A plus B, the trial is of two rivals and their combination, not of A against no A.
    if is_inactive and shared and any(list(treatment_agents(arm.words)) == added for arm in candidate.arms) and added:
        return Pair(treatment, comparator, agent_of(treatment), agent_of(comparator))
    needs = search.intervention.needs if search.intervention and search.intervention.names_drug else ()
    direct = not needs or all(
        any(need.credit(Passage(" ".join([agent, *drug_classes(agent)]))) for need in needs) for agent in added
    )
    if not is_inactive and shared and not added:
        return Pair(treatment, comparator, normalise(treatment, "treatment"), normalise(comparator, "treatment"))
    agent = " + ".join(sorted(added)) or agent_of(treatment)
    rival = agent_of(comparator) + (" + placebo" if comparator_kind(comparator) == "placebo" else "")
    return Pair(treatment, comparator, agent, INACTIVE if is_inactive else rival, direct)


def agent_of(group: str) -> str:
    return " + ".join(sorted(treatment_agents(group))) or normalise(group, "treatment")


def _is_inactive(treatment: str, comparator: str) -> bool:
    """Whether the comparator adds nothing, as B does to A plus B. B plus placebo is an active rival of A."""
    if comparator_kind(comparator) != "active":
        return set(treatment_agents(comparator)) <= set(treatment_agents(treatment))
    base = Passage(comparator).terms - EMPTY_TERMS
    return bool(JOINED.search(treatment)) and base < Passage(treatment).terms - EMPTY_TERMS


def _reversed(row: Comparison) -> Comparison:
    turned = dict(row)
    for suffix in ("", "_events", "_total", "_risk"):
        turned[f"treatment{suffix}"], turned[f"comparator{suffix}"] = (
            row[f"comparator{suffix}"],
            row[f"treatment{suffix}"],
        )
    for name, source in (("arr", "arr"), ("arr_low", "arr_high"), ("arr_high", "arr_low")):
        turned[name] = None if row[source] is None else 0.0 - row[source]
    return turned | {"nnt": row["nnh"], "nnh": row["nnt"], "nnt_interval": row["reversed_nnt_interval"]}
