"""The words that go with a row of figures: its outcome, its time and its subgroup."""

import re
from dataclasses import dataclass

import numpy as np

from acres_db.probabilities import chance_of, softmax
from acres_db.text.tokens import Tokens
from acres_db.trials.link_features import Kind
from acres_db.trials.mentions import Extent
from acres_db.trials.outputs import Pointer, Trait
from acres_db.trials.polarity import phrase_log_odds, polarity_chances
from acres_db.trials.reading import Reading
from acres_db.trials.table import Row
from acres_db.trials.wording import spell_out, whole_words

_LONGEST_SPAN, _LONGEST_DEFINITION = 32, 70
_NEGATION = re.compile(
    r"(?:\b(?:did not|never)(?: [a-z]+)?|(?<=had )(?:no|0)|\b(?:without|free of|free from|absence of))(?: any)?$"
)
_RANKS = ("primary", "secondary")
_END_POINT = frozenset("end endpoint endpoints outcome outcomes composite primary secondary".split())
_GENERIC = _END_POINT | frozenset(
    "main combined efficacy safety point points measure measures event events key first second rate rates "
    "incidence the a an of this that in - co coprimary major principal study trial prespecified clinical "
    "overall met reached occurred achieved effectiveness variable cumulative pre specified defined it these "
    "those they frequency proportion proportions percentage percentages corresponding figures values "
    "respective number numbers patients at least any for result results "
    "clinically evaluable intention intent to treat itt mitt per protocol pp population populations analysis".split()
)


@dataclass(frozen=True)
class RowWords:
    outcome: Extent | None
    definition: Extent | None
    generic: bool  # `outcome` says no more than "primary end point"
    announced: bool  # `definition` follows the same words: "the primary end point was"
    time: Extent | None
    subgroup: Extent | None
    polarity_agreement: float  # the chance that the model of phrases alone gives to the likeliest polarity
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


def row_words(reading: Reading, row: Row, figure_tokens: np.ndarray) -> RowWords:
    """`figure_tokens` are those of every row, ascending. No span runs across one."""
    tokens, links, figures = reading.tokens, reading.links, row.figures
    sentence = tokens.sentence_range(row.cells[0].first)
    voters = [figure for figure in figures if reading.figures.at[figure] in sentence]
    chances = softmax(links["spans"][voters, : len(sentence)], 1)
    selves = (np.arange(len(voters)), reading.figures.at[voters] - sentence.start)
    absent = chances[selves].mean(0)
    chances[selves] = 0

    def best(pointer: Pointer) -> tuple[Extent | None, float]:
        first, last = chances.mean(0).T[pointer : pointer + 2]
        return _best_span(tokens, sentence.start, first, last, _LONGEST_SPAN, figure_tokens)

    outcome, outcome_chance = best(Pointer.OUTCOME)
    negation = _negation_before(reading, outcome[0]) if outcome else None
    if outcome and negation is not None:
        outcome = negation, outcome[1]
    generic = not outcome or is_generic(tokens.words[outcome[0] : outcome[1] + 1])
    defined = softmax(links["definition"][figures], 1).mean(0)
    definition, definition_chance = None, float(1 - defined[0].mean())
    announced = _announced_as(tokens, outcome) if generic and outcome else None
    if announced is not None:
        defined = defined * np.where(announced, 1, 0.01)[:, None]
    if generic or definition_chance > 0.3:
        definition, overlap = _best_span(tokens, 1, defined[1:, 0], defined[1:, 1], _LONGEST_DEFINITION, figure_tokens)
        definition_chance = overlap * min(1.0, 10 * definition_chance)
    traits = links["traits"][figures].mean(0)
    subgroup_chance = float(1 - absent[Pointer.SUBGROUP])
    named = definition if generic else outcome
    name = spell_out(tokens.span(*named).text, tokens.document) if named else ""
    polarity = polarity_chances(softmax(traits[Trait.POLARITY]), name)
    return RowWords(
        outcome,
        definition,
        generic,
        bool(announced is not None and definition and announced[definition[0]]),
        best(Pointer.TIME)[0] if absent[Pointer.TIME] < 0.6 else None,
        best(Pointer.SUBGROUP)[0] if subgroup_chance > 0.35 else None,
        chance_of(phrase_log_odds(name) * np.sign(polarity[0] - polarity[1])),
        polarity,
        chance_of(traits[Trait.PATIENT_ORIENTED]),
        chance_of(traits[Trait.PRIMARY]),
        outcome_chance,
        definition_chance,
        subgroup_chance,
    )


def _announced_as(tokens: Tokens, outcome: Extent) -> np.ndarray | None:
    """For "the secondary end point", the tokens that follow those words, and not "primary", in an earlier sentence."""
    ranks = [word for word in tokens.words[outcome[0] : outcome[1] + 1] if word in _RANKS]
    if not ranks:
        return None
    places = np.arange(len(tokens))
    cues = np.maximum.accumulate(np.where(tokens.marks(*_RANKS), places, 0))
    after = tokens.marks(ranks[0])[cues] & (tokens.sentence[cues] == tokens.sentence)
    after &= tokens.sentence < tokens.sentence[outcome[0]]
    return after if after.any() else None


def _negation_before(reading: Reading, first: int) -> int | None:
    """In "63% had no bleeding", what is counted is "no bleeding". In "placebo had no deaths", "no" is a figure."""
    tokens = reading.tokens
    start = max(tokens.sentence_range(first).start, first - 6)
    match = _NEGATION.search(" ".join(tokens.words[start:first]))
    at = first - match[0].count(" ") - 1 if match else None
    return None if at is None or (tokens.values[at] == 0 and reading.kinds[at, Kind.EVENTS] > 0.7) else at


def _best_span(
    tokens: Tokens, offset: int, first: np.ndarray, last: np.ndarray, longest: int, barriers: np.ndarray
) -> tuple[Extent | None, float]:
    """The span that overlaps most with all the likely ones, and the chance that it largely overlaps the right one."""
    starts, ends = (a.ravel() for a in np.meshgrid(np.argsort(-first)[:6], np.argsort(-last)[:6]))
    valid = (
        (starts <= ends)
        & (ends - starts < longest)
        & (tokens.sentence[offset + starts] == tokens.sentence[offset + ends])
        & (np.searchsorted(barriers, offset + starts) == np.searchsorted(barriers, offset + ends, "right"))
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
