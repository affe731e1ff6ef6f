"""What a row's figures are figures of: which analysis, which kind of estimate, and people or parts of them."""

import re

from acres_db.text.tokens import Tokens
from acres_db.trials.link_features import Kind
from acres_db.trials.report import Analysis, Basis
from acres_db.trials.table import Row

_ANALYSIS = re.compile(
    r"(?i:(intent(?:ion)?[ -]to[ -]treat|full analysis set))|\b([mM]?ITT|FAS)\b"
    r"|(?i:per[ -]protocol|\bcompleters\b)|\bPPS?\b"
)
_CURVE = re.compile(
    r"kaplan|actuarial|life[ -]table|cumulative (?:\w+ )?(?:incidence|probabilit|rate|risk)|probability of", re.I
)
_SURVIVAL = re.compile(
    r"(?i:survival|freedom from|estimate[ds]\b(?! (?:treatment )?difference))|\b(?:OS|PFS|DFS|EFS|RFS)\b"
)
_ADJUSTED = re.compile(
    r"(?<!un)adjusted (?:[\w-]+ ){0,2}?"
    r"(?:rate|proportion|percentage|prevalence|incidence|probabilit)(?!\w* (?:ratio|diff))",
    re.I,
)
_PARTS = (
    "eyes|lesions|teeth|sites|cycles|limbs|legs|knees|hips|ears|grafts|vessels|attacks|episodes|"
    "restorations|implants|wounds|ulcers|catheters|embryos|oocytes|visits|prescriptions|samples|segments|polyps"
)
_PARTS_COUNTED = re.compile(
    rf"(?:\d%?[)\]]?|percent|proportions?|percentages?)(?: of)?(?: the| all)?(?: [a-z-]+ed)? (?:{_PARTS})\b"
)


def _sentence(tokens: Tokens, row: Row) -> tuple[int, int]:
    sentence = tokens.sentence_range(row.cells[0].first)
    return tokens.starts[sentence[0]], tokens.ends[sentence[-1]]


def basis_of(tokens: Tokens, row: Row) -> Basis:
    start, end = _sentence(tokens, row)
    before = tokens.text[start : tokens.ends[row.cells[0].first]]
    counted = all(Kind.EVENTS in cell.at for cell in row.cells)
    if all(Kind.PERCENT not in cell.at for cell in row.cells):
        return "proportion"
    if not counted and (_CURVE.search(tokens.text, start, end) or _SURVIVAL.search(before)):
        return "survival curve"
    return "adjusted" if not counted and _ADJUSTED.search(before) else "proportion"


def counts_people(tokens: Tokens, row: Row) -> bool:
    start, end = _sentence(tokens, row)
    return not _PARTS_COUNTED.search(
        tokens.text, max(start, tokens.starts[row.cells[0].first] - 60), min(end, tokens.ends[row.cells[-1].first] + 40)
    )


def analysis_of(tokens: Tokens, row: Row, neighbours: list[Row]) -> Analysis | None:
    """`neighbours` are the rows of the same sentence, in order."""
    start, end = _sentence(tokens, row)
    cues = list(_ANALYSIS.finditer(tokens.text, start, end))
    cues = [cue for i, cue in enumerate(cues) if not i or bool(cue.lastindex) != bool(cues[i - 1].lastindex)]
    if not cues:
        return None
    firsts = [tokens.starts[other.cells[0].first] for other in neighbours]
    own = tokens.starts[row.cells[0].first]
    before, after = [cue for cue in cues if cue.start() < own], [cue for cue in cues if cue.start() > own]
    if len(cues) == len(neighbours):
        cue = cues[firsts.index(own)]
    elif cues[0].start() < firsts[0]:
        listed = cues[-1].start() < firsts[0] and len(neighbours) % len(cues) == 0
        cue = cues[firsts.index(own) % len(cues)] if listed else before[-1]
    elif len(cues) == 1 and not cues[0].lastindex and before != cues and len(neighbours) > 1 and own != firsts[-1]:
        return None
    else:
        cue = after[0] if after and (len(cues) > 1 or not before) else before[-1]
    return "intention-to-treat" if cue.lastindex else "per-protocol"
