"""Abstracts that are as long as is allowed, and built to find work that grows faster than the text."""

import time

from acres_db.article import Article, Section
from acres_db.etl.article_rows import prepare
from acres_db.etl.readers import limits
from benchmarks.measuring import markdown
from benchmarks.workspace import Workspace

_OPENING = "We randomly assigned 200 patients with asthma to aspirin (n=100) or placebo (n=100). "
_SHOWN = 5
PHRASES = (
    "a",
    "1",
    " ",
    "(",
    "A. ",
    ". ",
    "1,",
    "5% ",
    "AB-",
    "drug (DG) ",
    "10% vs 20%, ",
    "12/50 (24%) and ",
    "P<0.05; ",
    "(n=12) ",
    "aspirin or placebo ",
    "RESULTS: ",
    "Death occurred in 10 (10%) given aspirin and 20 (20%) given placebo (HR 0.5, 95% CI 0.2-0.9; P=0.04). ",
)


def odd(workspace: Workspace) -> str:
    """The slowest of some absurd abstracts."""
    _seconds("")  # loads the models
    times = sorted(((_seconds(phrase), phrase) for phrase in PHRASES), reverse=True)
    return markdown(
        ["phrase", "seconds"], [[f"`{phrase[:40]}`", f"{seconds:.2f}"] for seconds, phrase in times[:_SHOWN]]
    )


def _seconds(phrase: str) -> float:
    text = (_OPENING + phrase * limits.ABSTRACT_CHARACTERS)[: limits.ABSTRACT_CHARACTERS - 1] + "."
    article = Article("A randomized trial", (Section(None, text),), publication_types=("Randomized Controlled Trial",))
    start = time.process_time()
    prepare({1: article})
    return time.process_time() - start
