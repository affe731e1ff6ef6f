"""The size of each group."""

import numpy as np

from acres_db.probabilities import sigmoid
from acres_db.trials.link_features import Kind
from acres_db.trials.mentions import DOSE_UNITS
from acres_db.trials.outputs import Tag, Trait
from acres_db.trials.participants import randomized_token
from acres_db.trials.reading import Reading

Size = tuple[int | None, float]  # its token, and its chance

_LIKELY, _POSSIBLE, _SURE = 0.4, 0.08, 0.8
_EACH = frozenset("each per both groups arms".split())
_MOST_UNEQUAL = 4.5  # few trials allocate more unevenly than four to one


def find_sizes(reading: Reading, chances: np.ndarray, certainties: np.ndarray) -> list[Size]:
    """`chances` are each figure's of each arm, and `certainties` each arm's of being one."""
    tokens, at = reading.tokens, reading.figures.at
    values, everyone, crossover = tokens.values[at], randomized_token(reading), _is_crossover(reading)
    is_size = sigmoid(reading.tags[at, Tag.SIZE]) * np.isin(reading.figures.kinds, (Kind.SIZE, Kind.TOTAL))
    is_size *= (values >= 2) & (values == np.round(values)) & [_can_be_size(reading, token) for token in at]
    shared = sigmoid(reading.links["traits"][:, Trait.SHARED])
    if not crossover:  # only there is the number enrolled the size of every group
        shared *= [not _EACH.isdisjoint(tokens.words[max(0, token - 9) : token + 9]) for token in at]
        if everyone is not None:
            is_size *= values < tokens.values[everyone]
    chances = chances * certainties / (chances @ certainties + 1e-6)[:, None]
    evidence = is_size[:, None] * (shared[:, None] + (1 - shared[:, None]) * chances)
    # Each statement of a number adds to the evidence for it.
    combined = 1 - np.prod(1 - (values[:, None] == values)[..., None] * evidence, axis=1)
    best = (combined + 0.01 * evidence).argmax(0)
    found = {arm: figure for arm, figure in enumerate(best) if combined[figure, arm] > _LIKELY}
    for arm, figure in list(found.items()):
        claimants = [other for other in found if found[other] == figure]
        if shared[figure] < 0.3 and combined[figure, arm] < combined[figure, claimants].max():
            del found[arm]
    if not found and crossover and everyone is not None:
        return [(everyone, 0.7)] * len(certainties)

    # A number that is left over goes to an arm that lacks one, if it is like the sizes of the others.
    for arm in np.argsort(-certainties):
        if found and arm not in found:
            ratios = values / np.median(values[list(found.values())])
            spare = evidence[:, arm] * (ratios > 1 / 2.3) * (ratios < 2.3)
            spare[list(found.values())] = 0
            if spare.max() > _POSSIBLE:
                found[arm] = spare.argmax()
    # A size on its own, or sizes that are far apart, are usually something else.
    sizes = values[list(found.values())]
    if len(found) == 1 or (found and sizes.max() > _MOST_UNEQUAL * sizes.min()):
        found = {arm: figure for arm, figure in found.items() if combined[figure, arm] > _SURE}
    return [
        (int(at[found[arm]]), float(combined[found[arm], arm])) if arm in found else (None, 0.0)
        for arm in range(len(certainties))
    ]


def _can_be_size(reading: Reading, token: int) -> bool:
    """Not a dose, a percentage, or the total of a per-protocol result."""
    tokens, sentence = reading.tokens, reading.tokens.sentence_range(token)
    if reading.kinds[token].argmax() == Kind.TOTAL and "protocol" in tokens.words[sentence.start : sentence.stop]:
        return False
    return (DOSE_UNITS | {"%"}).isdisjoint(tokens.words[token + 1 : token + 2])


def _is_crossover(reading: Reading) -> bool:
    text = reading.tokens.text.lower()
    return any(cue in text for cue in ("crossover", "cross-over", "cross over", "random order"))
