"""Readable labels, numbers and dates."""

import json
from datetime import date
from typing import Any
from urllib.parse import quote, urlencode

from datasette.utils.asgi import Request

_LABELS = {
    "article_id": "Article",
    "main_article_id": "Main report",
    "question_id": "Question",
    "outcome_name": "Outcome (normalised)",
    "treatment_agents": "Treatment (drugs)",
    "hidden_because": "Not ranked because",
    "timepoint": "Time",
    "is_primary": "Primary",
    "sor_grade": "Grade",
    "sort_level": "SORT level",
    "nnt_interval": "95% interval",
    "i_squared": "I²",
    "p": "P",
    "registry_ids": "Registry IDs",
    "mesh": "MeSH",
    "words": "As written",
    "min_confidence": "Lowest confidence",
}
_CAPITALS = {"arr", "nnt", "nnh", "pmid", "doi", "id", "p"}
_FRACTIONS = {"arr", "arr_low", "arr_high", "i_squared", "pooled_weight"}
_UNGROUPED = ("_id", "pmid", "year", "_start", "_end", "_offset")
_REGISTRIES = {"NCT": "https://clinicaltrials.gov/study/{}", "ISRCTN": "https://www.isrctn.com/{}"}
_ANY_REGISTRY = "https://trialsearch.who.int/Trial2.aspx?TrialID={}"
_MOST_AUTHORS = 3


def label(column: str) -> str:
    words = " ".join(word.upper() if word in _CAPITALS else word for word in column.split("_"))
    return _LABELS.get(column) or capital(words)


def capital(text: str) -> str:
    """A first word with capitals of its own, such as mRNA, is left alone."""
    return text[:1].upper() + text[1:] if text.partition(" ")[0].islower() else text


def percent(fraction: float | None, unit: str = "%") -> str:
    if fraction is None:
        return ""
    digits = 2 if 0 < abs(fraction) < 0.001 else 1
    return f"{100 * fraction:.{digits}f}{unit}".replace("-", "−")


def per_hundred(fraction: float) -> int:
    """A half rounds up."""
    return int(100 * fraction + 0.5 + 1e-9)


def number(value: float | None) -> str:
    if value is None:
        return ""
    if isinstance(value, int) or abs(value) >= 1000:
        return f"{value:,.0f}"
    return (f"{value:.2g}" if abs(value) < 0.1 else f"{value:.2f}").replace("-", "−")


def estimate(value: float, kind: str) -> str:
    """A figure that an abstract reports itself, with all the digits that it gave."""
    if kind in ("risk difference", "relative risk reduction"):
        return f"{100 * value:g}%".replace("-", "−")
    return f"{value:.2f}" if kind.endswith("ratio") and value == round(value, 2) else f"{value:g}"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def confidence(probability: float) -> str:
    """Rounded down, so that 0.896 does not read as trusted."""
    return f"{int(100 * probability + 1e-9)}%"


def day(iso: str | None) -> str:
    return f"{(parsed := date.fromisoformat(iso[:10])).day} {parsed:%B %Y}" if iso else ""


def cell_text(column: str, value: Any, kind: str | None) -> str:
    """`kind` is "boolean" or "list" where SQLite's own types do not say so."""
    if kind == "boolean" and value in (0, 1):
        return "yes" if value else "no"
    if kind == "list" and is_list(value):
        return "; ".join(json.loads(value)) or "–"
    if not isinstance(value, int | float):
        return str(value)
    if column == "confidence":
        return confidence(value)
    if column in _FRACTIONS or column.endswith("_risk"):
        return percent(value)
    if column.endswith(("percent", "_days", "value")):
        return f"{value:g}"
    return str(value) if column.endswith(_UNGROUPED) else number(value)


def is_list(value: Any) -> bool:
    """Of strings, in JSON. Two tables may share a column's name, and hold a list in only one."""
    return isinstance(value, str) and (value == "[]" or (value.startswith('["') and value.endswith('"]')))


def citation(article: dict[str, Any]) -> str:
    authors = json.loads(article["authors"])
    names = ", ".join(authors[:_MOST_AUTHORS]) + (", et al" if len(authors) > _MOST_AUTHORS else "")
    issue = (article["volume"] or "") + (f"({article['issue']})" if article["issue"] else "")
    place = ";".join(filter(None, [str(article["year"] or ""), ":".join(filter(None, [issue, article["pages"]]))]))
    return " ".join(f"{part.rstrip('.')}." for part in (names, article["journal"], place) if part)


def pubmed_url(pmid: int) -> str:
    return f"https://pubmed.ncbi.nlm.nih.gov/{pmid}/"


def outside_links(article: dict[str, Any]) -> list[tuple[str, str]]:
    links = [(f"PubMed {article['pmid']}", pubmed_url(article["pmid"]))] if article["pmid"] else []
    if article["doi"]:
        links.append(("Full text", f"https://doi.org/{quote(article['doi'])}"))
    for trial in json.loads(article["registry_ids"]):
        address = next((url for prefix, url in _REGISTRIES.items() if trial.startswith(prefix)), _ANY_REGISTRY)
        links.append((f"Registry {trial}", address.format(quote(trial, safe=""))))
    return links


def with_arguments(request: Request, **changes: Any) -> str:
    """The request's query string with these arguments set or, if None, removed; back on the first page."""
    kept = [
        (name, value)
        for name in request.args
        if name not in (*changes, "page", "_next")
        for value in request.args.getlist(name)
        if value
    ]
    return "?" + urlencode(kept + [(name, value) for name, value in changes.items() if value is not None])
