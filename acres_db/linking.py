"""Decide which reports are of one trial. A wrong merge hides a trial, so a doubtful report stays on its own."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

_SAME_SIZE = 0.97  # reports of one trial differ by the few participants that they exclude
TELLING_TOTAL = 300
_UNMISTAKABLE_TOTAL = 2000
_TELLING_EQUAL_SIZE = 50
_REGISTRY = re.compile(r"\D*")
_PILOT = re.compile(r"pilot|feasibility|vanguard|dose.(?:finding|ranging)|phase (?:2|ii)[ab]?\b", re.IGNORECASE)
_SEQUEL = re.compile(r"(?<![\w-])([\w-]+)(?: [Ss]tudy| [Tt]rial)?[ -](II|III|IV)\b")


@dataclass(frozen=True)
class Report:
    article_id: int
    main: bool  # of a whole randomized trial: not a protocol, a subgroup or a post hoc analysis
    registry_ids: Sequence[str] = ()
    acronym: str | None = None
    participants: int | None = None
    groups_key: int | None = None  # equal where the groups' treatments and sizes are
    sizes: Sequence[int] = ()
    agents: Sequence[str] = ()  # of the active groups
    conditions: Sequence[str] = ()
    authors: Sequence[str] = ()
    title: str = ""

    @cached_property
    def pilot(self) -> bool:
        return bool(_PILOT.search(self.title))

    @cached_property
    def name(self) -> str | None:
        """The acronym, with any number that the title puts after it: "ALPHA Study II" is not ALPHA."""
        if not self.acronym:
            return None
        numbered = (found[2] for found in _SEQUEL.finditer(self.title) if found[1].upper() == self.acronym)
        return next((f"{self.acronym}-{number}" for number in numbered), self.acronym)


def link_reports(reports: Iterable[Report]) -> dict[int, int]:
    """Map each article to its study: the lowest article_id among the reports of its trial."""
    # Two numbers from one registry mean a report of two trials, which must not join them.
    single = [report for report in reports if len(registrations(report.registry_ids)) == len(set(report.registry_ids))]
    single.sort(key=lambda report: report.article_id)
    studies = _Studies(single)
    for first, *others in _sharing(single, lambda report: report.registry_ids):
        for other in others:
            studies.join(first, other)
    for same in _sharing(single, lambda report: [report.groups_key]):
        studies.join_where(same, _sizes_tell)
    for same in _sharing(single, lambda report: [(report.participants, *sorted(set(report.agents)))]):
        if same[0].agents and (same[0].participants or 0) >= TELLING_TOTAL:
            studies.join_where(same, _total_tells)
    for same in _sharing(single, lambda report: [report.name]):
        _link_by_acronym(studies, same)
    return {report.article_id: studies.of(report) for report in single}


def _link_by_acronym(studies: "_Studies", reports: Sequence[Report]) -> None:
    main = [report for report in reports if report.main and report.participants]
    studies.join_where(main, _same_main_trial)
    orphans = []
    for report in reports:
        if report.main and report.participants:
            continue
        # Only one parent, or a subgroup report would join two trials of this name.
        if parents := [parent for parent in main if _could_derive(report, parent)]:
            studies.join(report, max(parents, key=lambda parent: (_same_size(report, parent), parent.participants)))
        else:
            orphans.append(report)
    studies.join_where(orphans, _share_treatment)


def _sizes_tell(one: Report, other: Report) -> bool:
    """Many trials give one drug to 30 and placebo to 30, and some teams have run several."""
    if _named_apart(one, other):
        return False
    unequal = len(set(one.sizes)) > 1
    if unequal and sum(one.sizes) >= TELLING_TOTAL and any(size % 10 for size in one.sizes):
        return True
    odd = any(size % 5 for size in one.sizes) and (unequal or one.sizes[0] >= _TELLING_EQUAL_SIZE)
    return odd and _share(one.authors, other.authors)


def _total_tells(one: Report, other: Report) -> bool:
    """For reports of the same treatments in the same number of people."""
    total = one.participants or 0
    if _named_apart(one, other) or not total % 10:
        return False
    return total >= _UNMISTAKABLE_TOTAL or _share(one.authors, other.authors)


def _named_apart(one: Report, other: Report) -> bool:
    return bool(one.acronym and other.acronym) and one.name != other.name


def _same_main_trial(one: Report, other: Report) -> bool:
    """Substudies often do not say that they are. But one name can also cover a pilot, or trials in two conditions."""
    if _same_size(one, other):
        return _related(one, other)
    return _share_treatment(one, other) and _share_condition(one, other) and not (one.pilot or other.pilot)


def _same_size(one: Report, other: Report) -> bool:
    smaller, larger = sorted((one.participants or 0, other.participants or 0))
    return smaller >= _SAME_SIZE * larger


def _could_derive(report: Report, parent: Report) -> bool:
    return _SAME_SIZE * (report.participants or 0) <= (parent.participants or 0) and _related(report, parent)


def _related(one: Report, other: Report) -> bool:
    """Acronyms such as IMPACT are used again and again, so the reports must have something else in common."""
    if _share_treatment(one, other) or _share(one.authors, other.authors):
        return True
    same_number = one.participants is not None and one.participants == other.participants
    return (same_number or not (one.agents and other.agents)) and _share_condition(one, other)


def _share_treatment(one: Report, other: Report) -> bool:
    return _share(*([part for agents in report.agents for part in agents.split(" + ")] for report in (one, other)))


def _share_condition(one: Report, other: Report) -> bool:
    """As "severe chronic heart failure" and "heart failure" do: the last two words name the disease."""
    return _share(*([" ".join(name.split()[-2:]) for name in report.conditions] for report in (one, other)))


def _share(some: Iterable[str], others: Iterable[str]) -> bool:
    return not set(some).isdisjoint(others)


def registrations(registry_ids: Iterable[str]) -> dict[str, str]:
    """One number for each registry."""
    return {_REGISTRY.findall(number)[0].upper(): number for number in registry_ids}


def _sharing(reports: Sequence[Report], keys: Callable[[Report], Iterable[Hashable]]) -> Iterator[list[Report]]:
    found = defaultdict(list)
    for report in reports:
        for key in keys(report):
            if key is not None:
                found[key].append(report)
    return (same for same in found.values() if len(same) > 1)


class _Studies:
    """Disjoint sets of reports, none of which holds two numbers from one registry."""

    def __init__(self, reports: Sequence[Report]) -> None:
        self._parent = {report.article_id: report.article_id for report in reports}
        self._registered = {report.article_id: registrations(report.registry_ids) for report in reports}

    def of(self, report: Report) -> int:
        study = report.article_id
        while study != self._parent[study]:
            study = self._parent[study]
        self._parent[report.article_id] = study
        return study

    def join(self, one: Report, other: Report) -> None:
        first, second = sorted((self.of(one), self.of(other)))
        kept, added = self._registered[first], self._registered[second]
        if all(kept.get(registry, number) == number for registry, number in added.items()):
            self._parent[second] = first
            kept.update(added)

    def join_where(self, reports: Sequence[Report], same: Callable[[Report, Report], bool]) -> None:
        for one, other in combinations(reports, 2):
            if self.of(one) != self.of(other) and same(one, other):
                self.join(one, other)
