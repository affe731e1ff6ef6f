"""Decide which comparison each reported statistic belongs to. One that could belong to several is given to none."""

import math
from collections import defaultdict

from acres_db.trials.arms import Arms
from acres_db.trials.effects import RATIOS, Found
from acres_db.trials.reading import Reading
from acres_db.trials.table import Row

_LOOSE_WORDS = 3  # other words between a result and its statistic; more, and it is probably another outcome's
_CONNECTIVES = frozenset(
    "the a an of in for with and or to on at by vs than as compared respectively group groups arm arms "
    "patients participants subjects women men children infants those who received receiving assigned treated "
    "given was were ci adjusted unadjusted stratified log rank test fisher exact chi square squared "
    "difference significant significantly not statistically which this that per cent points percentage sided "
    "n risk both all each".split()
)
_FOR_EVERY_PAIR = frozenset(("both", "all", "each"))


def attribute(
    reading: Reading, rows: list[Row], risks: list[list[float | None]], effects: list[Found]
) -> list[list[Found]]:
    """The statistics of each row."""
    sentence = reading.tokens.sentence
    owned: list[list[Found]] = [[] for _ in rows]
    rows_in, effects_in = defaultdict(list), defaultdict(list)
    for number, row in enumerate(rows):
        rows_in[sentence[row.cells[-1].first]].append(number)
    for found in effects:
        effects_in[sentence[found.first]].append(found)
    for place, numbers in rows_in.items():
        for block in _blocks(rows, numbers):
            later = [rows[n].cells[0].first for n in numbers if rows[n].cells[0].first > rows[block[-1]].cells[0].first]
            mine = [
                e for e in effects_in[place] if rows[block[0]].cells[0].first < e.first < min(later, default=math.inf)
            ]
            if len(block) > 1:
                _share_in_order(rows, block, mine, owned)
                continue
            row, own = rows[block[0]], owned[block[0]]
            for found in mine:
                reached = max(
                    at
                    for at in (*(at for c in row.cells for at in c.at.values()), *(e.last for e in own))
                    if at < found.first
                )
                if _loose_words(reading, reached, found.first) <= _LOOSE_WORDS or _restates(found, risks[block[0]]):
                    own.append(found)
            if not own and block[0] == numbers[0]:
                ahead = [e for e in effects_in[place] if e.last < row.cells[0].first]
                if ahead and _comes_first(
                    reading, ahead[-1], row, risks[block[0]], alone=len(ahead) == len(numbers) == 1
                ):
                    own.append(ahead[-1])
    for own, row, row_risks in zip(owned, rows, risks, strict=True):
        # "The hazard ratio was 0.74" may follow in a sentence of its own.
        following = sentence[row.cells[-1].first] + 1
        if not own and following not in rows_in and len(rows_in[following - 1]) == 1:
            own += [found for found in effects_in[following][:1] if _restates(found, row_risks)]
    return [[e for e in own if _is_about_risk(e, row_risks)] for own, row_risks in zip(owned, risks, strict=True)]


def pair_statistics(
    reading: Reading, arms: Arms, row: Row, pairs: list[tuple[int, int]], own: list[Found]
) -> list[list[Found]]:
    """Of a row's statistics, those of each pair of its cells."""
    if len(row.cells) == 2:
        return [own for _ in pairs]
    firsts = [cell.first for cell in row.cells]
    trailing_only = all(found.first > firsts[-1] for found in own)
    shares: list[list[Found]] = [[] for _ in pairs]
    for found in own:
        cell = sum(first < found.first for first in firsts) - 1
        around = reading.tokens.words[max(found.first - 2, 0) : found.last + 4]
        candidates = [number for number, pair in enumerate(pairs) if cell in pair]
        against_one_control = found.effect.kind is None and len({second for _, second in pairs}) == 1
        if against_one_control and (named := _arms_named_after(reading, arms, found)):
            candidates = [n for n, pair in enumerate(pairs) if row.cells[pair[0]].arm in named]
        elif against_one_control and len(own) == 1 and not _FOR_EVERY_PAIR.isdisjoint(around):
            candidates = list(range(len(pairs)))
        elif trailing_only or len(candidates) > 1:
            candidates = []
        for number in candidates:
            shares[number].append(found)
    return shares


def _arms_named_after(reading: Reading, arms: Arms, found: Found) -> set[int]:
    """The arms of "P < 0.05 for 10 mg and 20 mg vs placebo", if they are being compared with a control."""
    words, end = reading.tokens.words, found.last + 1
    while end in reading.tokens.sentence_range(found.last) and words[end] not in (")", ";", "<p-low>", "<p-high>"):
        end += 1
    clause = words[found.last + 1 : end]
    starts = reading.mentions.first
    named = {n for n, arm in enumerate(arms.arms) if any(found.last < starts[m] < end for m in arm.mentions)}
    if clause[:1] != ["for"] or clause.count("vs") > 1 or not _FOR_EVERY_PAIR.isdisjoint(clause):
        return set()
    controls = {n for n in named if arms.arms[n].control > 0.5}
    return named - controls if controls or {"vs", "and", "with"}.isdisjoint(clause) else set()


def disagreement(found: Found, a: float | None, b: float | None) -> float | None:
    """How far a reported effect is from the one that two risks give, taken either way round. Near 0 is agreement."""
    kind, value = found.effect.kind, found.effect.value
    if a is None or b is None or value is None:
        return None
    if kind == "risk difference":
        return abs(abs(value) - abs(a - b)) / (0.03 + abs(a - b))
    if kind == "relative risk reduction":
        value = 1 - abs(value)
    elif kind not in RATIOS:
        return None
    if not (0 < a < 1 and 0 < b < 1 and value > 0):
        return None

    def gap(ratio: float) -> float:
        return abs(abs(math.log(value)) - abs(math.log(ratio)))

    if kind == "odds ratio":
        return gap(a * (1 - b) / b / (1 - a))
    if kind == "hazard ratio":
        return min(gap(math.log(1 - a) / math.log(1 - b)), gap(math.log(a) / math.log(b)))
    # The ratio may be of those without the outcome. That is always near 1, so it must fit more closely.
    return min(gap(a / b), 4 * gap((1 - a) / (1 - b)))


def _blocks(rows: list[Row], numbers: list[int]) -> list[list[int]]:
    """Rows whose figures are interleaved, or listed with no room for a statistic between them, go together."""
    blocks: list[list[int]] = []
    for number in numbers:
        if blocks and rows[number].cells[0].first < max(rows[n].cells[-1].first for n in blocks[-1]):
            blocks[-1].append(number)
        else:
            blocks.append([number])
    return blocks


def _share_in_order(rows: list[Row], block: list[int], effects: list[Found], owned: list[list[Found]]) -> None:
    if len(effects) == len(block) and len({found.effect.kind for found in effects}) == 1:
        for number, found in zip(block, effects, strict=True):
            if found.first > rows[number].cells[-1].first:
                owned[number].append(found)


def _loose_words(reading: Reading, after: int, before: int) -> int:
    named = {word for name in reading.mentions.names for word in name}
    between = reading.tokens.words[after + 1 : before]
    return sum(word.isalpha() and word not in _CONNECTIVES and word not in named for word in between)


def _restates(found: Found, risks: list[float | None]) -> bool:
    gaps = (disagreement(found, a, b) for i, a in enumerate(risks) for b in risks[:i])
    return any(gap is not None and gap < 0.06 for gap in gaps)


def _comes_first(reading: Reading, found: Found, row: Row, risks: list[float | None], alone: bool) -> bool:
    """Whether a statistic that precedes the figures is theirs: "fewer relapses (P = 0.01; 10% vs 20%)"."""
    return _restates(found, risks) or (alone and _loose_words(reading, found.last, row.cells[0].first) <= 1)


def _is_about_risk(found: Found, risks: list[float | None]) -> bool:
    """A bare "difference" may be of anything, so it has to be in percentage points or match the figures."""
    return found.effect.kind != "risk difference" or found.in_percent or _restates(found, risks)
