"""Answer a question from the database, save the answer, and keep saved answers current."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from acres_db.answers.answer import Answer, Recommendation
from acres_db.answers.answering import appraise_candidates
from acres_db.answers.changes import describe_changes
from acres_db.answers.matching import Search
from acres_db.answers.question import parse_question
from acres_db.answers.recommendations import bottom_line
from acres_db.errors import AcresError
from acres_db.etl.database import Connection, transaction
from acres_db.etl.questions.candidates import load_candidates
from acres_db.etl.questions.retrieval import retrieve
from acres_db.etl.questions.store import Choices, load_answer, load_choices, load_question, save_answer
from acres_db.etl.rows import any_of


@dataclass(frozen=True, slots=True)
class Refreshed:
    question_id: int
    question: str
    changes: list[str]


def ask(
    connection: Connection, question: str, pmids: Iterable[int] = (), exclude: Iterable[int] = ()
) -> tuple[Answer, list[str]]:
    """Answer and save. The same wording with the same `pmids` is the same question, and keeps its exclusions."""
    choices = Choices(frozenset(pmids), frozenset(exclude))
    question_id = _saved_id(connection, question, choices.pmids)
    if question_id is not None:
        question = load_question(connection, question_id)["question"]
        choices = replace(choices, exclude=choices.exclude | load_choices(connection, question_id).exclude)
    answer = answer_question(connection, question, choices)
    before = None if question_id is None else load_answer(connection, question_id)
    if question_id is None:
        [(question_id,)] = connection.execute("SELECT nextval('question_ids')").fetchall()
    answer = replace(answer, question_id=question_id)
    with transaction(connection):
        save_answer(connection, answer, choices)
    return answer, describe_changes(before, answer) if before else []


def current_answer(connection: Connection, question_id: int) -> Answer:
    """A saved question, answered from the database as it now stands. Nothing is written."""
    question = load_question(connection, question_id)["question"]
    answer = answer_question(connection, question, load_choices(connection, question_id))
    return replace(answer, question_id=question_id)


def refresh_questions(connection: Connection, article_ids: Iterable[int] | None = None) -> list[Refreshed]:
    """Ask again every saved question, or those that found one of these articles. Returns those that changed."""
    sql = "SELECT question_id FROM questions"
    if article_ids is not None:
        sql = f"SELECT DISTINCT question_id FROM question_articles WHERE article_id IN {any_of(article_ids)}"
    refreshed = []
    for (question_id,) in sorted(connection.execute(sql).fetchall()):
        before, answer = load_answer(connection, question_id), current_answer(connection, question_id)
        with transaction(connection):
            save_answer(connection, answer, load_choices(connection, question_id))
        if changes := describe_changes(before, answer):
            refreshed.append(Refreshed(question_id, answer.question, changes))
    return refreshed


def answer_question(connection: Connection, text: str, choices: Choices) -> Answer:
    """The answer, unsaved: its `question_id` is 0."""
    question = parse_question(text)
    search = Search.of(question)
    if not search.elements:
        raise AcresError("The question has no word to search for. Name a treatment, a condition or an outcome.")
    stored = dict(
        connection.execute(f"SELECT pmid, article_id FROM articles WHERE pmid IN {any_of(choices.pmids)}").fetchall()
    )
    picked = list(stored.values()) if choices.pmids else None
    found = retrieve(connection, search, picked)
    candidates = load_candidates(connection, found.hits)
    appraised = appraise_candidates(found.search, candidates, choices.exclude, hand_picked=picked is not None)
    line = bottom_line(search, appraised.recommendations, len(appraised.articles))
    if picked and appraised.recommendations:
        line += " The articles were chosen by hand."
    elif not appraised.articles and found.unknown_words and not choices.pmids:
        line += " No article mentions " + " or ".join(f"“{words}”" for words in found.unknown_words) + "."
    if missing := sorted(choices.pmids - stored.keys()):
        line += f" Not in the database: PMID {', '.join(map(str, missing))}."
    return Answer(
        question_id=0,
        question=question.text,
        question_type=question.type,
        population=question.population,
        intervention=question.intervention,
        comparator=question.comparator,
        outcome=question.outcome,
        bottom_line=line,
        answered_at=datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        articles=appraised.articles,
        excluded_articles=appraised.excluded_articles,
        recommendations=tuple(_with_number_needed(connection, advice) for advice in appraised.recommendations),
    )


def _with_number_needed(connection: Connection, advice: Recommendation) -> Recommendation:
    if not (pooled := advice.pooled):
        return advice
    sql = "SELECT number_needed(?::DOUBLE), altman_interval(?::DOUBLE, ?::DOUBLE)"
    [(number, interval)] = connection.execute(sql, [pooled.arr, pooled.arr_low, pooled.arr_high]).fetchall()
    nnt, nnh = (number, None) if pooled.arr > 0 else (None, number)
    return replace(advice, pooled=replace(pooled, nnt=nnt, nnh=nnh, nnt_interval=interval))


def _saved_id(connection: Connection, question: str, pmids: frozenset[int]) -> int | None:
    def wording(text: str) -> list[str]:
        return text.casefold().strip().rstrip("?").split()

    for question_id, text in connection.execute("SELECT question_id, question FROM questions").fetchall():
        if wording(text) == wording(question) and load_choices(connection, question_id).pmids == pmids:
            return int(question_id)
    return None
