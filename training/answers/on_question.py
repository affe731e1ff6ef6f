"""The share of included articles that are on the question, on the bulk data.

on_question.json holds model-labelled judgements of a sample of each answer's articles. An article is on the question
if it tests the intervention in that population and reports the outcome. Nothing is tuned on them.
"""

import hashlib
import json
from pathlib import Path

from acres_db.answers.answer import Source
from acres_db.etl.database import Connection
from acres_db.etl.questions.asking import answer_question
from acres_db.etl.questions.store import Choices

JUDGEMENTS = Path(__file__).with_name("on_question.json")
SAMPLE = 15


def sample(connection: Connection, question: str) -> tuple[int, list[Source]]:
    """The number included, and a sample that ignores rank and changes little when the answer does."""
    articles = answer_question(connection, question, Choices()).articles
    return len(articles), sorted(articles, key=lambda source: hashlib.sha1(str(source.pmid).encode()).digest())[:SAMPLE]


def score(connection: Connection) -> None:
    print(f"Included articles that are on the question (model-labelled; up to {SAMPLE} a question)")
    all_on = all_judged = 0
    for question, judged in json.loads(JUDGEMENTS.read_text("utf-8")).items():
        included, sources = sample(connection, question)
        on, off = (sum(source.pmid in judged[side] for source in sources) for side in ("on", "off"))
        all_on, all_judged = all_on + on, all_judged + on + off
        unjudged = f", {len(sources) - on - off} not judged" if on + off < len(sources) else ""
        print(f"  {on:>3} of {on + off:<3} ({included} included{unjudged})  {question}")
    print(f"  {all_on:>3} of {all_judged:<3} = {all_on / all_judged:.3f}")
