"""Gather the names of groups into the arms of the trial, each with its role, size and best name."""

from dataclasses import dataclass, field

import numpy as np

from acres_db.probabilities import sigmoid, softmax
from acres_db.trials.clustering import cluster
from acres_db.trials.link_features import Kind
from acres_db.trials.mentions import DOSING_WORDS, VAGUE_WORDS, is_label
from acres_db.trials.outputs import Bond, NameTrait
from acres_db.trials.reading import Reading
from acres_db.trials.sizes import find_sizes

_SAME_GROUP = 0.45
_CONTRAST_WEIGHT = 0.6  # how far figures of one result, said to be of two names, keep those names apart


@dataclass
class Arm:
    names: list[int]
    mentions: np.ndarray
    shown: int  # the mention that names it for readers
    control: float
    certainty: float  # that it is an arm at all
    size_at: int | None = None
    size_chance: float = 0.0
    doses: list[int] = field(default_factory=list)  # if this is only the name of a drug, the arms that are its doses


@dataclass(frozen=True)
class Arms:
    arms: list[Arm]
    chances: np.ndarray  # for each figure, of each arm
    name_chances: np.ndarray  # for each figure, of each name
    alike: np.ndarray  # for each two names, that they are one arm's


def find_arms(reading: Reading) -> Arms:
    mentions, links = reading.mentions, reading.links
    members = mentions.name_of == np.arange(len(mentions.names))[:, None]
    name_chances = softmax(links["groups"]) @ members.T
    rivals = sigmoid(links["bonds"][..., Bond.RESULT]) * sigmoid(-links["bonds"][..., Bond.GROUP])
    counted = np.isin(reading.figures.kinds, (Kind.EVENTS, Kind.PERCENT))
    rivals *= np.outer(counted, counted) * (1 - np.eye(len(counted)))
    contrasted = (name_chances.T @ rivals @ name_chances).clip(max=1)
    alike = sigmoid(links["aliases"]) * (1 - _CONTRAST_WEIGHT * contrasted)
    np.fill_diagonal(alike, 1)
    uses = members @ reading.mention_scores
    arms = [_arm(reading, names, uses) for names in cluster(alike, _SAME_GROUP, np.sqrt(uses))]
    chances = np.column_stack([name_chances[:, arm.names].sum(1) for arm in arms])
    for arm, size in zip(arms, find_sizes(reading, chances, np.array([arm.certainty for arm in arms])), strict=True):
        arm.size_at, arm.size_chance = size
        arm.doses = [n for n, other in enumerate(arms) if _is_dose_of(reading, other, arm)]
    return Arms(arms, chances, name_chances, alike)


def _arm(reading: Reading, names: list[int], uses: np.ndarray) -> Arm:
    traits, mentions, scores = reading.links["names"][names], reading.mentions, reading.mention_scores
    own = np.flatnonzero(np.isin(mentions.name_of, names))
    vague = [is_label(mentions.names[name]) or VAGUE_WORDS.issuperset(mentions.names[name]) for name in names]
    surest = np.array([scores[mentions.name_of == name].max() for name in names])
    typical = (
        sigmoid(reading.links["aliases"][np.ix_(names, names)]).clip(np.eye(len(names)))
        @ uses[names]
        / uses[names].sum()
    )
    best = names[np.argmax(sigmoid(traits[:, NameTrait.TELLING]) * surest * typical**2 * np.where(vague, 0.01, 1))]
    control = float(np.average(sigmoid(traits[:, NameTrait.CONTROL]), weights=uses[names]))
    shown = int(np.argmax((mentions.name_of == best) * (scores - 0.3 * (reading.tokens.sentence[mentions.first] == 0))))
    return Arm(names, own, shown, control, float(1 - np.prod(1 - scores[own] ** 2)))


def _is_dose_of(reading: Reading, dose: Arm, drug: Arm) -> bool:
    names = reading.mentions.names
    if drug.control > 0.5 or any(word[0].isdigit() for name in drug.names for word in names[name]):
        return False
    words = set(names[reading.mentions.name_of[dose.shown]]) - set(names[reading.mentions.name_of[drug.shown]])
    return any(word[0].isdigit() for word in words) and all(word[0].isdigit() or word in DOSING_WORDS for word in words)
