"""The columns of the network's outputs. Training and extraction both read them from here."""

from enum import IntEnum
from typing import Literal

from acres_db.trials.report import Polarity

AGE_KINDS: tuple[Literal["min", "max", "mean", "median"], ...] = ("min", "max", "mean", "median")
POLARITIES: tuple[Polarity, ...] = ("good", "bad", "neutral")


class Tag:
    """Of `tags`, one row a token. Spans are tagged outside, beginning, inside."""

    GROUP = slice(0, 3)
    OUTCOME = slice(3, 6)
    CONDITION = slice(6, 9)
    KIND = slice(9, 14)  # link_features.Kind
    AGE = slice(14, 19)  # none, then AGE_KINDS
    SIZE = 19  # a total beside a count can be the group's size as well
    RANDOMIZED = 20
    WIDTH = 21
    CHOICES = (GROUP, OUTCOME, CONDITION, KIND, AGE)


class Trait:
    """Of `traits`, one row a figure."""

    POLARITY = slice(0, 3)
    PATIENT_ORIENTED = 3
    PRIMARY = 4
    SHARED = 5  # "10% in each group"
    WIDTH = 6


class Bond(IntEnum):
    """Of `bonds`, for each two figures: what they have in common."""

    MEASUREMENT = 0
    RESULT = 1
    GROUP = 2


class Pointer(IntEnum):
    """Of `spans`: a figure's scores for each word of its sentence as first word, and in the next column as last.

    A figure points at itself to say that there is no such span.
    """

    OUTCOME = 0
    TIME = 2
    SUBGROUP = 4


class NameTrait(IntEnum):
    """Of `names`, one row for each distinct name of a group."""

    CONTROL = 0
    TELLING = 1  # the name that best says what the group got
    REAL = 2
