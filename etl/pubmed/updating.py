"""What `acres update` does: rerun the saved searches, pick up revisions and retractions, and answer again."""

from dataclasses import dataclass

from acres_db.errors import AcresError
from acres_db.etl.pubmed import saved, search
from acres_db.etl.pubmed.session import Session
from acres_db.etl.questions.asking import refresh_questions
from acres_db.etl.rows import any_of

RETRACTED = '"retracted publication"[pt]'

_OUTSIDE_SEARCHES = "pmid IN (SELECT pmid FROM pubmed_checks EXCEPT SELECT pmid FROM search_results)"


@dataclass(frozen=True)
class Change:
    kind: str  # "retracted", "not in PubMed" or "answer"
    id: int  # a PMID, or a question_id
    subject: str  # the title, or the question
    details: tuple[str, ...] = ()


def run_update(session: Session, everything: bool = False) -> list[Change]:
    connection = session.connection
    retracted_before = saved.stored_pmids(connection, "retracted")
    stored_before = saved.stored_pmids(connection)
    try:
        if everything:
            session.fetch(stored_before)
        for row in saved.list_searches(connection).dicts():
            session.run_search(row["query"])
        # Records fetched by PMID, and those that a search no longer finds.
        session.fetch(saved.stored_pmids(connection, _OUTSIDE_SEARCHES))
        _fetch_retracted(session, stored_before - retracted_before - session.receipt.received)
    except AcresError as error:  # what has changed so far must still be told: the next run would not see it as new
        session.problems.append(f"The update stopped early. {error}")
    retracted = (saved.stored_pmids(connection, "retracted") & stored_before) - retracted_before
    return [
        *_article_changes(session, "retracted", retracted),
        *_article_changes(session, "not in PubMed", session.receipt.unknown),
        *(
            Change("answer", refreshed.question_id, refreshed.question, tuple(refreshed.changes))
            for refreshed in refresh_questions(connection)
        ),
    ]


def _fetch_retracted(session: Session, pmids: set[int]) -> None:
    """One list of all retracted papers covers every stored article, those loaded from files included."""
    if pmids:
        session.note("Looking for retractions.")
        hits = session.list_all(RETRACTED, search.first_page(session.client, RETRACTED))
        session.fetch(hits.pmids & pmids)


def _article_changes(session: Session, kind: str, pmids: set[int]) -> list[Change]:
    sql = f"SELECT pmid, title FROM articles WHERE pmid IN {any_of(pmids)} ORDER BY pmid"
    return [Change(kind, pmid, title) for pmid, title in session.connection.execute(sql).fetchall()]
