"""The words that go with a row of figures: its outcome, its time and its subgroup."""

from dataclasses import dataclass

import numpy as np

from acres_db.text.tokens import Tokens
from acres_db.trials.mentions import Extent
from acres_db.trials.outputs import Pointer, Trait
from acres_db.trials.polarity import polarity_chances
from acres_db.trials.reading import Reading, sigmoid, softmax
from acres_db.trials.table import Row
from acres_db.trials.wording import spell_out, whole_words

_LONGEST_SPAN, _LONGEST_DEFINITION = 32, 70
_END_POINT = frozenset("end endpoint endpoints outcome outcomes composite primary secondary".split())
_GENERIC = _END_POINT | frozenset(
    "main combined efficacy safety point points measure measures event events key first second rate rates "
    "incidence the a an of this that in - co coprimary major principal study trial prespecified clinical "
    "overall met reached occurred achieved effectiveness variable cumulative pre specified defined it these "
    "those they frequency proportion proportions percentage percentages corresponding figures values "
    "respective number numbers patients".split()
)


@dataclass(frozen=True)
class RowWords:
    outcome: Extent | None
    definition: Extent | None
    generic: bool  # `outcome` says no more than "primary end point"
    time: Extent | None
    subgroup: Extent | None
    name: str
    network_polarity: np.ndarray
    polarity: np.ndarray  # of each of POLARITIES
    patient_oriented: float
    primary: float
    outcome_chance: float
    definition_chance: float
    subgroup_chance: float


def is_generic(words: list[str]) -> bool:
    specific = [word for word in words if word not in _GENERIC and not word[0].isdigit()]
    return not specific or (
        not _END_POINT.isdisjoint(words) and {"day", "days", "year", "month", "week"}.issuperset(specific)
    )


def row_words(reading: Reading, row: Row) -> RowWords:
    tokens, links, figures = reading.tokens, reading.links, row.figures
    sentence = tokens.sentence_range(row.cells[0].first)
    voters = [figure for figure in figures if reading.figures.at[figure] in sentence]
    chances = softmax(links["spans"][voters, : len(sentence)], 1)
    selves = (np.arange(len(voters)), reading.figures.at[voters] - sentence.start)
    absent = chances[selves].mean(0)
    chances[selves] = 0

    def best(pointer: Pointer) -> tuple[Extent | None, float]:
        first, last = chances.mean(0).T[pointer : pointer + 2]
        return _best_span(tokens, sentence.start, first, last, _LONGEST_SPAN)

    outcome, outcome_chance = best(Pointer.OUTCOME)
    generic = not outcome or is_generic(tokens.words[outcome[0] : outcome[1] + 1])
    defined = softmax(links["definition"][figures], 1).mean(0)
    definition, definition_chance = None, float(1 - defined[0].mean())
    if generic or definition_chance > 0.3:
        definition, overlap = _best_span(tokens, 1, defined[1:, 0], defined[1:, 1], _LONGEST_DEFINITION)
        definition_chance = overlap * min(1.0, 10 * definition_chance)
    traits = links["traits"][figures].mean(0)
    subgroup_chance = float(1 - absent[Pointer.SUBGROUP])
    named = definition if generic else outcome
    name = spell_out(tokens.span(*named).text, tokens.document) if named else ""
    return RowWords(
        outcome,
        definition,
        generic,
        best(Pointer.TIME)[0] if absent[Pointer.TIME] < 0.6 else None,
        best(Pointer.SUBGROUP)[0] if subgroup_chance > 0.35 else None,
        name,
        softmax(traits[Trait.POLARITY]),
        polarity_chances(softmax(traits[Trait.POLARITY]), name),
        float(sigmoid(traits[Trait.PATIENT_ORIENTED])),
        float(sigmoid(traits[Trait.PRIMARY])),
        outcome_chance,
        definition_chance,
        subgroup_chance,
    )


def _best_span(
    tokens: Tokens, offset: int, first: np.ndarray, last: np.ndarray, longest: int
) -> tuple[Extent | None, float]:
    """The span that overlaps most with all the likely ones, and the chance that it largely overlaps the right one."""
    starts, ends = (a.ravel() for a in np.meshgrid(np.argsort(-first)[:6], np.argsort(-last)[:6]))
    valid = (
        (starts <= ends)
        & (ends - starts < longest)
        & (tokens.sentence[offset + starts] == tokens.sentence[offset + ends])
    )
    starts, ends = starts[valid], ends[valid]
    weights = first[starts] * last[ends]
    if not weights.sum() > 0:
        return None, 0.0
    weights /= weights.sum()
    lengths = ends - starts + 1
    dice = (
        2
        * (np.minimum(ends[:, None], ends) - np.maximum(starts[:, None], starts) + 1).clip(0)
        / (lengths[:, None] + lengths)
    )
    best = np.argmax(dice @ weights + 0.3 * weights)
    return whole_words(tokens, offset + int(starts[best]), offset + int(ends[best])), float(
        (dice[best] >= 0.5) @ weights
    )
