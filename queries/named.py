"""The named queries: one .sql file each, whose opening comment gives its title, description and parameters."""

import math
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from acres_db.errors import AcresError

Value = str | float | bool

_PARAMETER = re.compile(r":(\w+) +(text|number|switch)(?:=(\S+)|(!))? +(.+)")
_QUOTED_OR_PARAMETER = re.compile(r"""'[^']*'|"[^"]*"|--.*|(?<![:\w]):(\w+)""")
YES, NO = ("1", "true", "yes", "y", "on"), ("", "0", "false", "no", "n", "off")


@dataclass(frozen=True, slots=True)
class Parameter:
    name: str
    kind: str  # text, number or switch
    default: str
    required: bool
    help: str

    def value(self, given: object) -> Value:
        text = ("" if given is None else str(given)).strip() or self.default
        if self.required and not text:
            raise AcresError(f"The parameter {self.name} is needed: -p {self.name} VALUE. {self.help}")
        if self.kind == "switch":
            if text.lower() not in YES + NO:
                raise AcresError(f"The parameter {self.name} must be true or false, not {text!r}.")
            return text.lower() in YES
        return self._number(text) if self.kind == "number" else text

    def _number(self, text: str) -> float:
        try:
            number = float(text)
        except ValueError:
            number = math.nan
        if not math.isfinite(number):
            raise AcresError(f"The parameter {self.name} must be a number, not {text!r}.")
        if self.name == "min_confidence" and not 0 <= number <= 1:
            raise AcresError(f"The parameter {self.name} must be from 0 to 1, not {text}.")
        return number


@dataclass(frozen=True, slots=True)
class NamedQuery:
    name: str
    title: str
    description: str
    parameters: tuple[Parameter, ...]
    brief: tuple[str, ...]  # the columns that fit in a terminal
    sql: str  # DuckDB's dialect, with :name parameters

    def bind(self, given: Mapping[str, object]) -> dict[str, Value]:
        known = [parameter.name for parameter in self.parameters]
        if unknown := [name for name in given if name not in known]:
            raise AcresError(f"{self.name} has no parameter {unknown[0]}. It takes: {', '.join(known) or 'none'}.")
        return {parameter.name: parameter.value(given.get(parameter.name)) for parameter in self.parameters}

    def sqlite(self) -> str:
        from acres_db.queries.sqlite import to_sqlite

        return to_sqlite(self.sql, self.parameters)


@cache
def named_queries() -> dict[str, NamedQuery]:
    return {path.stem: _parse(path) for path in sorted(Path(__file__).parent.glob("*.sql"))}


def left_out_sql(sql: str) -> str | None:
    """SQL that counts a query's rows by the reason for leaving them out, which is NULL for those that it shows.

    A query that leaves rows out gives that reason in the column `left_out` of a CTE called `found`.
    """
    if "AS left_out" not in sql:
        return None
    definitions = sql[: sql.rindex("\nSELECT")]
    return f"{definitions} SELECT left_out, count(*) FROM found GROUP BY 1 ORDER BY 2 DESC, 1"


def dollar_parameters(sql: str, names: Collection[str] | None = None) -> str:
    """Write :name, as Datasette has it, the way DuckDB does."""

    def rewritten(match: re.Match[str]) -> str:
        return f"${match[1]}" if match[1] and (names is None or match[1] in names) else match[0]

    return _QUOTED_OR_PARAMETER.sub(rewritten, sql)


def _parse(path: Path) -> NamedQuery:
    lines = path.read_text(encoding="utf-8").splitlines()
    sql_start = next(at for at, line in enumerate(lines) if not line.startswith("--"))
    title, *header = (line[2:].strip() for line in lines[:sql_start])
    parameters, prose = [], []
    brief: tuple[str, ...] = ()
    for line in header:
        if found := _PARAMETER.fullmatch(line):
            parameters.append(Parameter(found[1], found[2], found[3] or "", bool(found[4]), found[5]))
        elif line.startswith("brief: "):
            brief = tuple(line.removeprefix("brief: ").split(", "))
        elif line:
            prose.append(line)
    return NamedQuery(path.stem, title, " ".join(prose), tuple(parameters), brief, "\n".join(lines[sql_start:]))
