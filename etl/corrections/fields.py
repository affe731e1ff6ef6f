"""The values of a result that a reviewer may set, read from what they type in a form or a sheet."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, get_args

from acres_db.errors import AcresError
from acres_db.etl.corrections.anchors import SIDES
from acres_db.etl.rows import Row
from acres_db.etl.spreadsheets import xml_text
from acres_db.trials.report import Analysis, Basis, EffectKind, Orientation, Polarity, Role

LONGEST_TEXT = 2000
FIGURES = ("events", "total", "percent")

_COUNT = re.compile(r"(\d{1,9}|\d{1,3}(?:[, ']\d{3}){1,2})(?:[.,]00?)?")
_DECIMAL = r"(?:\d{1,9}(?:[.,·]\d*)?|[.,·]\d+)(?:e[-+]?\d{1,2})?"
_NUMBER = re.compile(rf"([-+−]?{_DECIMAL}) ?(%)?", re.IGNORECASE)
_P_VALUE = re.compile(rf"p? ?([<=>]?) ?({_DECIMAL})", re.IGNORECASE)
_ANSWERS = {"yes": True, "y": True, "true": True, "1": True, "no": False, "n": False, "false": False, "0": False}


@dataclass(frozen=True)
class Field:
    name: str
    label: str
    kind: Literal["text", "count", "percent", "number", "choice", "switch", "p"] = "text"
    choices: tuple[str, ...] = ()
    default: Any = None  # what a blank means
    required: bool = False

    @property
    def options(self) -> tuple[str, ...]:
        return ("yes", "no") if self.kind == "switch" else self.choices

    def show(self, value: Any) -> str:
        if value is None:
            return ""
        if self.kind == "switch":
            return "yes" if value else "no"
        if self.kind in ("percent", "number"):
            return f"{value:.10g}"
        return tidy(str(value)).removeprefix("= ") if self.kind == "p" else tidy(str(value))

    def read(self, typed: str) -> Any:
        text = tidy(typed)
        if not text and not self.required:
            return self.default
        if not text:
            raise AcresError(f"{self.label} is missing.")
        if len(text) > LONGEST_TEXT:
            raise AcresError(f"{self.label} is longer than the limit of {LONGEST_TEXT:,} characters.")
        value, expected = self._parse(text)
        if value is None:
            raise AcresError(f"{self.label} must be {expected}, not “{text}”.")
        return value

    def _parse(self, text: str) -> tuple[Any, str]:
        """The value, or None if the text is not one; and what was expected."""
        if self.kind == "count":
            found = _COUNT.fullmatch(text)
            return found and int(re.sub(r"\D", "", found[1])), "a whole number"
        if self.kind == "percent":
            found = _NUMBER.fullmatch(text)
            return _float(found[1]) if found and 0 <= _float(found[1]) <= 100 else None, "a number from 0 to 100"
        if self.kind == "number":
            found = _NUMBER.fullmatch(text)
            return found and _float(found[1]) / (100 if found[2] else 1), "a number"
        if self.kind == "p":
            found = _P_VALUE.fullmatch(text)
            valid = found and _float(found[2]) <= 1
            return f"{found[1] or '='} {_decimal(found[2])}" if found and valid else None, "such as 0.03 or < 0.001"
        if self.kind == "switch":
            return _ANSWERS.get(text.lower()), "yes or no"
        if self.kind == "choice":
            matching = (choice for choice in self.choices if choice.lower() == text.lower())
            return next(matching, None), f"one of {', '.join(self.choices)}"
        return text, "text"


FIELDS = (
    Field("outcome", "Outcome", required=True),
    Field("polarity", "Good or bad outcome", "choice", get_args(Polarity), required=True),
    Field("timepoint", "Time point"),
    *(
        field
        for side, label in zip(SIDES, ("Treatment", "Comparator"), strict=True)
        for field in (
            Field(side, label, required=True),
            Field(f"{side}_events", f"{label} events", "count"),
            Field(f"{side}_total", f"{label} total", "count"),
            Field(f"{side}_percent", f"{label} percent", "percent"),
        )
    ),
    Field("subgroup", "Subgroup"),
    Field("comparator_role", "Role of the comparator", "choice", get_args(Role), default="control"),
    Field("orientation", "Patient- or disease-oriented", "choice", get_args(Orientation)),
    Field("is_primary", "Primary outcome", "switch", default=False),
    Field("analysis", "Analysis", "choice", get_args(Analysis)),
    Field("basis", "Basis of the figures", "choice", get_args(Basis), default="proportion"),
    Field("counts_people", "Counts people, not eyes or lesions", "switch", default=True),
    Field("reported_kind", "Reported estimate", "choice", get_args(EffectKind)),
    Field("reported_value", "Its value", "number"),
    Field("reported_low", "Its lower limit", "number"),
    Field("reported_high", "Its upper limit", "number"),
    Field("reported_p", "Reported P value", "p"),
    Field("reported_significant", "Reported as significant", "switch"),
)


def tidy(text: str) -> str:
    """One line of printable text."""
    return " ".join(xml_text(text).split())


def shown_values(result: Mapping[str, Any]) -> dict[str, str]:
    return {field.name: field.show(result.get(field.name)) for field in FIELDS}


def read_values(typed: Mapping[str, str], current: Row | None = None) -> Row:
    """The values that differ from `current`, or all of them for a new result. What was not typed stays as it is."""
    shown = shown_values(current) if current else None
    values, problems = {}, []
    for field in FIELDS:
        if shown and _is_same_text(tidy(typed.get(field.name, shown[field.name])), shown[field.name]):
            continue
        try:
            value = field.read(typed.get(field.name, ""))
        except AcresError as error:
            problems.append(str(error))
            continue
        if not shown or field.show(value) != shown[field.name]:
            values[field.name] = value
    if problems:
        raise AcresError(" ".join(problems))
    return values


def check_figures(result: Row) -> None:
    for side in SIDES:
        events, total, percent = (result[f"{side}_{figure}"] for figure in FIGURES)
        if total == 0:
            raise AcresError(f"The {side} total cannot be 0. Leave it blank if the abstract does not give it.")
        if events is not None and total is not None and events > total:
            raise AcresError(f"The {side} group has more events ({events:,}) than its total ({total:,}).")
        if events is None and percent is None:
            raise AcresError(f"The {side} group needs a number of events or a percentage.")


def check_estimate(result: Row) -> None:
    value, low, high = (result[f"reported_{part}"] for part in ("value", "low", "high"))
    given = [figure for figure in (value, low, high) if figure is not None]
    if given and result["reported_kind"] is None:
        raise AcresError("The reported estimate needs its kind, such as hazard ratio.")
    if low is not None and high is not None and low > high:
        raise AcresError(f"The reported interval's lower limit ({low:g}) is above its upper limit ({high:g}).")
    if result["reported_kind"] == "risk difference" and any(abs(figure) > 1 for figure in given):
        raise AcresError("Write a risk difference with a percent sign or as a fraction: 5% or 0.05.")
    if result["reported_kind"] == "relative risk reduction" and any(figure > 1 for figure in given):
        raise AcresError("Write a relative risk reduction with a percent sign or as a fraction: 25% or 0.25.")


def _is_same_text(typed: str, shown: str) -> bool:
    """Saving as CSV in a Windows code page turns ≥ into = or ?, and that is no edit."""
    return len(typed) == len(shown) and all(
        new == old or (new in "?=" and not old.isascii()) for new, old in zip(typed, shown, strict=True)
    )


def _decimal(text: str) -> str:
    return re.sub(r"^\.", "0.", re.sub("[,·]", ".", text).replace("−", "-"))


def _float(text: str) -> float:
    return float(_decimal(text))
