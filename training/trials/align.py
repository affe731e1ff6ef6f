"""Find a record's labelled quotes and numbers among its tokens. The labels have no offsets."""

import itertools
import re
from dataclasses import dataclass

import numpy as np

from acres_db.text.numbers import plain_signs
from acres_db.text.tokens import Tokens
from acres_db.trials.link_features import Kind
from acres_db.trials.mentions import VAGUE_WORDS, Extent, name_key
from training.trials.corpus import Record

_WRAPPING = re.compile(
    r"^(?:the |(?:patients|those|subjects|women|children|participants) (?:who )?"
    r"(?:receiving|received|treated with|given|taking|on|assigned to|randomi[sz]ed to) )+"
    r"|(?:[ -](?:groups?|arms?|patients|subjects|participants|recipients|cohort|treated|women|children|infants))+$",
    re.I,
)
_LABELLED = re.compile(r"(?:group|arm) (\w{1,4})", re.I)
_GROUP_WORDS = {"group", "groups", "arm", "arms"}
_FIELDS = (("events", Kind.EVENTS), ("total", Kind.TOTAL), ("percent", Kind.PERCENT))
_UNITS = set("mg g kg ml mcg day days week weeks month months year years h hours hour min mm cm".split())

Cell = dict[Kind, int]  # the tokens of one measurement


@dataclass
class AlignedResult:
    labels: Record
    cells: list[tuple[str, Cell]]  # with the arm's id


class Aligner:
    def __init__(self, tokens: Tokens, record: Record) -> None:
        self.tokens, self.record = tokens, record
        self._token_starting = {start: token for token, start in enumerate(tokens.starts)}
        self._token_ending = {end: token for token, end in enumerate(tokens.ends)}
        self.padded = [*tokens.words, "", "", "", ""]
        self.mentions = self._find_mentions()
        self.results: list[AlignedResult] = []
        self.unaligned: list[Record] = []
        self._used: set[int] = set()
        for result in record["results"]:
            self._align_result(result)

    def occurrences(self, quote: str | None, match_case: bool = False) -> list[Extent]:
        if not quote:
            return []
        pattern = r"\s+".join(map(re.escape, plain_signs(quote).split()))
        found = re.finditer(pattern, self.tokens.text, 0 if match_case else re.I)
        extents = ((self._token_starting.get(match.start()), self._token_ending.get(match.end())) for match in found)
        return [(first, last) for first, last in extents if first is not None and last is not None]

    def sentence_tokens(self, result: Record) -> list[int]:
        found: list[int] = []
        for sentence in result["sentences"]:
            start = self.tokens.original.find(sentence)
            if start >= 0:
                found += range(*np.searchsorted(self.tokens.starts, (start, start + len(sentence))))
        return found

    def sizes(self) -> dict[int, set[str]]:
        """The tokens that state a size, each with the arms of that size."""
        found: dict[int, set[str]] = {}
        for arm in self.record["arms"]:
            for at in np.flatnonzero(self.tokens.values == (arm["size"] or -1)).tolist():
                following = self.padded[at + 1 + (self.padded[at + 1] == "-")]
                if following != "%" and following not in _UNITS and self.padded[at - 1] not in ("week", "day", "all"):
                    found.setdefault(at, set()).add(arm["id"])
        return found

    def _find_mentions(self) -> dict[Extent, str]:
        in_results = {at for result in self.record["results"] for at in self.sentence_tokens(result)}
        arms_of: dict[Extent, set[str]] = {}
        for arm in self.record["arms"]:
            for name in filter(None, arm["names"]):
                for extent in self._mentions_of(name, in_results):
                    arms_of.setdefault(extent, set()).add(arm["id"])
        taken: set[int] = set()
        mentions = {}
        for first, last in sorted(arms_of, key=lambda extent: extent[0] - extent[1]):
            if taken.isdisjoint(range(first, last + 1)) and len(arms_of[first, last]) == 1:
                taken.update(range(first, last + 1))
                mentions[first, last] = min(arms_of[first, last])
        return dict(sorted(mentions.items()))

    def _mentions_of(self, name: str, in_results: set[int]) -> list[Extent]:
        """A name without "group" or "patients", wherever what is left cannot well mean anything else."""
        core, words = _WRAPPING.sub("", name) or name, self.padded
        whole = {at for first, last in self.occurrences(name, len(name) <= 3) for at in range(first, last + 1)}
        found = []
        for first, last in self.occurrences(core, len(core) <= 3):
            vague = len(core) == 1 or (VAGUE_WORDS | {"control"}).issuperset(name_key(words[first : last + 1]))
            if core == name and len(core) == 1 and core.isdigit():
                keep = not _GROUP_WORDS.isdisjoint(words[max(0, first - 6) : first])
            elif vague:
                keep = not _GROUP_WORDS.isdisjoint(words[last + 1 : last + 5]) or first in in_results and core == name
                keep |= (
                    first in whole
                    and core != name
                    or first in in_results
                    and core.lower() not in ("treatment", "study", "a")
                )
            else:
                keep = True
            if keep:
                found.append((first, last))
        if label := _LABELLED.fullmatch(core):
            for first, last in self.occurrences(label[1], True):
                listed = not {"groups", "arms"}.isdisjoint(words[max(0, first - 8) : first]) or (
                    words[first - 1] in ("and", "vs", "or", ",")
                    and not _GROUP_WORDS.isdisjoint(words[max(0, first - 5) : first])
                )
                if (
                    listed
                    and words[last + 1] != "%"
                    and words[first - 1] not in ("(", "=", "/")
                    or (first in in_results and label[1].isalpha() and self.tokens.sentence_range(first).start != first)
                ):
                    found.append((first, last))
        return found

    def _align_result(self, result: Record) -> None:
        candidates = self.sentence_tokens(result)
        outcomes = [at for extent in self.occurrences(result["outcome"][0]) for at in extent if at in candidates]
        options = [self._cell_options(measurement, candidates, outcomes) for measurement in result["measurements"]]
        if not all(options):
            self.unaligned.append(result)
            return
        beam: list[tuple[float, list[Cell]]] = [(0.0, [])]
        for choices in options:
            grown = [
                (cost + extra + _clash(cells, cell), [*cells, cell]) for cost, cells in beam for extra, cell in choices
            ]
            beam = sorted(grown, key=lambda option: option[0])[:20]
        cells = beam[0][1]
        self._used.update(at for cell in cells for at in cell.values())
        self.results.append(
            AlignedResult(result, [(m["arm"], c) for m, c in zip(result["measurements"], cells, strict=True)])
        )

    def _cell_options(
        self, measurement: Record, candidates: list[int], outcomes: list[int]
    ) -> list[tuple[float, Cell]]:
        places = {
            kind: [at for at in candidates if self.tokens.values[at] == measurement[field]]
            for field, kind in _FIELDS
            if measurement[field] is not None
        }
        own = [
            at
            for extent, arm in self.mentions.items()
            if arm == measurement["arm"]
            for at in extent
            if at in candidates
        ]
        options = []
        for chosen in itertools.product(*places.values()):
            cell = dict(zip(places, chosen, strict=True))
            lead = chosen[0]
            cost = 0.3 * min(max(chosen) - min(chosen), 25) + 20 * (len(chosen) - len(set(chosen)))
            cost += sum(self._token_cost(kind, at) for kind, at in cell.items())
            cost += 0.04 * min((abs(lead - at) * (1 if at < lead else 2) for at in outcomes), default=0)
            cost += 0.03 * min((abs(lead - at) for at in own), default=0)
            options.append((cost, cell))
        return sorted(options, key=lambda option: option[0])[:8]

    def _token_cost(self, kind: Kind, at: int) -> float:
        before, after = self.padded[at - 1], self.padded[at + 1]
        return (
            (2 if kind == Kind.TOTAL else 6) * (at in self._used)
            + (4 * (after != "%") if kind == Kind.PERCENT else 8 * (after == "%"))
            + 3 * (kind == Kind.EVENTS and before == "/")
            + 6 * (after in _UNITS or after == "-" or before in _GROUP_WORDS | {"week", "day", "grade", "-"})
        )


def _clash(cells: list[Cell], cell: Cell) -> float:
    """The cost of adding a measurement to a result: its figures should be near the others, and its own."""
    if not cells:
        return 0.0
    lead = min(cell.values())
    shared = sum(5 if kind != Kind.TOTAL else 1 for other in cells for kind, at in cell.items() if at in other.values())
    return (
        shared
        + 0.08 * min(25, *(abs(lead - min(other.values())) for other in cells))
        + 0.1 * (lead < min(cells[-1].values()))
    )
