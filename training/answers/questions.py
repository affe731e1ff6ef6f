"""Score retrieval and the direction of the answer on questions whose sources and answers are known."""

from collections import Counter
from collections.abc import Sequence
from statistics import mean

from acres_db.answers.answer import Answer
from acres_db.answers.terms import terms_of
from acres_db.errors import AcresError
from acres_db.etl.database import Connection
from acres_db.etl.questions.asking import answer_question
from acres_db.etl.questions.store import Choices
from training.answers.corpora import Case

TOP = 10
_PLAIN_BM25 = f"""
WITH hits AS (SELECT *, count(*) OVER (PARTITION BY term) AS n FROM terms WHERE term IN (SELECT unnest(?::VARCHAR[])))
SELECT pmid FROM hits JOIN articles USING (article_id) GROUP BY article_id, pmid
ORDER BY sum(weight * ln(1 + ((SELECT count(*) FROM articles) - n + 0.5) / (n + 0.5))) DESC LIMIT {TOP}
"""


def try_answer(connection: Connection, question: str, pmids: frozenset[int] = frozenset()) -> Answer | None:
    try:
        return answer_question(connection, question, Choices(pmids))
    except AcresError:
        return None


def direction_of(answer: Answer | None) -> str:
    direction = answer.recommendations[0].direction if answer and answer.recommendations else None
    return {None: "insufficient data", "uncertain": "uncertain effect"}.get(direction, direction or "")


def score(connection: Connection, name: str, cases: Sequence[Case]) -> None:
    searched = [try_answer(connection, case.question) for case in cases]
    rankings = {
        "listed (evidence, then near misses)": [
            [s.pmid for s in (*a.articles, *a.near_misses)] if a else [] for a in searched
        ],
        "included as evidence": [[source.pmid for source in answer.articles] if answer else [] for answer in searched],
        "plain BM25": [
            [pmid for (pmid,) in connection.execute(_PLAIN_BM25, [terms_of(case.question)]).fetchall()]
            for case in cases
        ],
    }
    print(f"Retrieval, recall in the top {TOP}, mean over {len(cases)} {name} questions")
    for label, ranking in rankings.items():
        recall = mean(len(c.pmids & set(pmids[:TOP])) / len(c.pmids) for c, pmids in zip(cases, ranking, strict=True))
        print(f"  {label:<40}{recall:.3f}")

    answerable = [(case, answer) for case, answer in zip(cases, searched, strict=True) if not case.needs_full_text]
    truth = [case.answer for case, _ in answerable]
    print(f"Answer, accuracy of the first recommendation's direction, {len(truth)} {name} questions")
    for label, answers in (
        ("given the sources", [try_answer(connection, case.question, case.pmids) for case, _ in answerable]),
        ("finding them itself", [answer for _, answer in answerable]),
    ):
        pairs = list(zip(truth, map(direction_of, answers), strict=True))
        verdicts = [
            answer.recommendations[0].verdict if answer and answer.recommendations else None for answer in answers
        ]
        favoured = [
            right == given for (right, given), verdict in zip(pairs, verdicts, strict=True) if verdict == "favoured"
        ]
        print(
            f"  {label:<40}{mean(right == given for right, given in pairs):.3f}   "
            f"opposite direction {sum({*pair} == {'higher', 'lower'} for pair in pairs)}; "
            f"'favoured' in the right direction {sum(favoured)} of {len(favoured)}"
        )
    print(f"  {'commonest answer':<40}{Counter(truth).most_common(1)[0][1] / len(truth):.3f}")
