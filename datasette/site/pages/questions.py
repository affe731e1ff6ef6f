"""The saved questions, and the page of one."""

from datasette import NotFound, Response
from datasette.app import Datasette
from datasette.utils.asgi import Request

from .snapshot import fetch, fetch_one, page

_QUESTION = "SELECT * FROM questions JOIN answer_pages USING (question_id) WHERE question_id = ?"
_HEADLINE = "SELECT * FROM recommendations WHERE question_id = ? AND position = 1"


async def questions_page(datasette: Datasette, request: Request) -> Response:
    return await list_questions(datasette, request, request.args.get("question", ""))


async def list_questions(
    datasette: Datasette, request: Request, typed: str, problem: str = "", status: int = 200
) -> Response:
    questions = await fetch(datasette, "SELECT * FROM questions ORDER BY answered_at DESC, question_id DESC")
    return await page(datasette, request, "questions.html", status, questions=questions, typed=typed, problem=problem)


async def question_page(datasette: Datasette, request: Request) -> Response:
    number = int(request.url_vars["question"])
    question = await fetch_one(datasette, _QUESTION, [number])
    if question is None:
        raise NotFound(f"There is no question {number}.")
    headline = await fetch_one(datasette, _HEADLINE, [number])
    return await page(datasette, request, "question.html", question=question, headline=headline)
