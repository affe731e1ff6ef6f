"""The Datasette plugin that only `acres serve` has: correcting results, asking questions and exporting answers."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote, unquote

from datasette import NotFound, Response, hookimpl
from datasette.app import Datasette
from datasette.utils.asgi import Request

from acres_db.errors import AcresError
from acres_db.etl.corrections.fields import FIELDS, shown_values
from acres_db.etl.corrections.results import result_key, ticket
from acres_db.etl.corrections.saving import Decision, default_reviewer
from acres_db.etl.database import DatabaseLocked
from acres_db.etl.questions.exports import FORMATS, render
from acres_db.etl.questions.store import load_answer
from acres_db.etl.rows import Row
from acres_db.site.guard import App, check_token
from acres_db.site.live import LiveSnapshot
from acres_db.site.pages.questions import list_questions
from acres_db.site.pages.snapshot import DATABASE, page
from acres_db.site.pages.trial import load_trial
from acres_db.text.sentences import split_sentences

_REVIEWER_COOKIE = "acres_reviewer"
_YEAR_SECONDS = 365 * 24 * 3600
_PATIENCE_SECONDS = 0.8  # a correction's page waits no longer than this for the answers that depend on it
_DONE = {
    "confirm": "The result is confirmed.",
    "edit": "The correction is saved.",
    "add": "The result is added.",
    "reject": "The result is rejected, and left out of every ranking and answer.",
    "undo": "The review is taken back.",
}


@dataclass
class _Editor:
    snapshot: LiveSnapshot
    answering: set[asyncio.Future[None]] = field(default_factory=set)  # corrections still at work on the answers


def enable_editing(datasette: Datasette, snapshot: LiveSnapshot) -> None:
    datasette.acres_editor = _Editor(snapshot)


def _editor(datasette: Datasette) -> _Editor:
    return datasette.acres_editor


@hookimpl
def register_routes(datasette: Datasette) -> list[tuple[str, Callable[..., Any]]]:
    routes: list[tuple[str, Callable[..., Any]]] = [
        (r"^/trial/(?P<article>\d{1,16})/correct$", correction_page),
        (r"^/ask$", ask_question),
        (rf"^/static/answers/question-(?P<question>\d{{1,16}})\.(?P<extension>{'|'.join(FORMATS)})$", export_answer),
    ]
    return routes if hasattr(datasette, "acres_editor") else []


@hookimpl
def extra_template_vars(datasette: Datasette, request: Request | None) -> Row:
    if not hasattr(datasette, "acres_editor") or request is None:
        return {}
    snapshot = _editor(datasette).snapshot
    return {
        "editable": True,
        "reviewer": unquote(request.cookies.get(_REVIEWER_COOKIE, "")) or default_reviewer(),
        "ticket": ticket,
        "result_key": result_key,
        "behind": not snapshot.is_current and not snapshot.is_writing,
        "refresh_problem": snapshot.problem,
    }


@hookimpl
def asgi_wrapper(datasette: Datasette) -> Callable[[App], App]:
    """No page but a trial's is served while an answer may still show a result as it was before its correction."""

    def wrap(app: App) -> App:
        async def waiting(scope: Any, receive: Any, send: Any) -> None:
            answering = _editor(datasette).answering
            if answering and not scope.get("path", "").startswith(("/trial/", "/static/site", "/favicon")):
                await asyncio.wait(answering)
            await app(scope, receive, send)

        return waiting if hasattr(datasette, "acres_editor") else app

    return wrap


async def correction_page(datasette: Datasette, request: Request) -> Response:
    trial = await load_trial(datasette, int(request.url_vars["article"]))
    form = await request.post_vars() if request.method == "POST" else {}
    key = form.get("ticket", request.args.get("result", "")).partition("-")[0]
    result = next((row for row in (*trial["results"], *trial["rejected"]) if result_key(row) == key), None)
    problem, status = "", 200
    if request.method == "POST":
        check_token(request, form)
        try:
            return await _save(datasette, request, trial["article"]["article_id"], form)
        except AcresError as error:
            problem, status = str(error), _status(error)
    elif key and result is None:
        raise NotFound("This result is no longer there. Go back to the trial and reload its page.")
    if result is None:
        names = {group["role"]: group["words"] for group in reversed(trial["groups"])}
        values = shown_values({one.name: one.default for one in FIELDS})
        values |= {"treatment": names.get("experimental", ""), "comparator": names.get("control", "")}
    else:
        values = shown_values(result)
    return await page(
        datasette,
        request,
        "correction.html",
        status,
        **trial,
        result=result,
        fields={one.name: one for one in FIELDS},
        form={"ticket": ticket(result) if result else "", "action": "edit" if key else "add", **values, **form},
        sentences=[sentence.text for sentence in split_sentences(trial["article"]["abstract"])],
        problem=problem,
    )


async def ask_question(datasette: Datasette, request: Request) -> Response:
    if request.method != "POST":
        return Response.redirect("/questions")
    form = await request.post_vars()
    check_token(request, form)
    question, saved_id = form.get("question", ""), form.get("question_id", "")
    try:
        question_id, changes = await asyncio.to_thread(
            _editor(datasette).snapshot.ask, question, int(saved_id[:16]) if saved_id.isdecimal() else None
        )
    except AcresError as error:
        return await list_questions(datasette, request, question, str(error), _status(error))
    if saved_id or changes:
        datasette.add_message(request, " ".join(changes)[:1000] or "The answer has not changed.")
    return Response.redirect(f"/question/{question_id}", status=303)


async def export_answer(datasette: Datasette, request: Request) -> Response:
    number, extension = int(request.url_vars["question"]), request.url_vars["extension"]
    try:
        content = await datasette.get_database(DATABASE).execute_fn(
            lambda snapshot: render(load_answer(snapshot, number), extension)
        )
    except AcresError as error:
        raise NotFound(str(error)) from None
    headers = {"content-disposition": f'attachment; filename="question-{number}.{extension}"'}
    return Response(content, headers=headers, content_type=FORMATS[extension].media_type)


async def _save(datasette: Datasette, request: Request, article_id: int, form: dict[str, str]) -> Response:
    action, reviewer = form.get("action", ""), form.get("reviewer", "")
    decision = Decision(
        action, article_id, form.get("ticket", ""), form, form.get("sentence", ""), form.get("note", "")
    )
    editor, loop = _editor(datasette), asyncio.get_running_loop()
    shown: asyncio.Future[list[Row]] = loop.create_future()
    whole = loop.run_in_executor(
        None,
        editor.snapshot.correct,
        decision,
        reviewer,
        lambda rows: loop.call_soon_threadsafe(shown.set_result, rows),
    )
    editor.answering.add(whole)
    whole.add_done_callback(editor.answering.discard)
    await asyncio.wait([whole], timeout=_PATIENCE_SECONDS)
    either: list[asyncio.Future[Any]] = [shown, whole]
    await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
    if not shown.done():
        await whole
    saved = await shown
    carried = sum(row["done"] == "carried over" for row in saved)
    also = f" The same figure is corrected in {carried} more of its comparisons." if carried else ""
    datasette.add_message(request, _DONE[saved[0]["done"]] + also if saved else "There was nothing to change.")
    response = Response.redirect(f"/trial/{article_id}" + (f"#{saved[0]['result_key']}" if saved else ""), status=303)
    response.set_cookie(_REVIEWER_COOKIE, quote(reviewer[:200]), max_age=_YEAR_SECONDS, httponly=True)
    return response


def _status(error: AcresError) -> int:
    return 503 if isinstance(error, DatabaseLocked) else 400
