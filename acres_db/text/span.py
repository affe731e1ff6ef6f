"""Words with their place in the record."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Span:
    """`text` is `abstract[start:end]`, or `title[start:end]` when `in_title`. Offsets count characters from 0."""

    start: int
    end: int
    text: str
    in_title: bool = False
