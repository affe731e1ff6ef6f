"""acres ask"""

import json
import shutil
from pathlib import Path
from typing import BinaryIO

import click

from acres_db.cli.options import db_option, format_option
from acres_db.cli.output import note, print_json

_PMID = click.IntRange(1, 10**15)


@click.command()
@click.argument("question", required=False)
@click.option("--pmid", "pmids", type=_PMID, multiple=True, metavar="N", help="Use this article, and do not search.")
@click.option("--exclude", type=_PMID, multiple=True, metavar="N", help="Leave this article out, from now on.")
@click.option(
    "--from",
    "file",
    type=click.File("rb"),
    metavar="FILE.jsonl",
    help='Answer one question a line: {"question": "...", "pmids": [...]}.',
)
@format_option("text", "json")
@db_option
def ask(
    question: str | None,
    pmids: tuple[int, ...],
    exclude: tuple[int, ...],
    file: BinaryIO | None,
    output_format: str,
    db: Path,
) -> None:
    """Answer a clinical question from the database, and save the answer.

    Asking again refreshes the answer and says what changed. --pmid and --exclude may be repeated.

    \b
        acres ask "Do beta-blockers reduce mortality in heart failure?"
    """
    from acres_db.etl.database import open_database
    from acres_db.etl.questions import asking
    from acres_db.etl.questions.batch import Asked, read_questions
    from acres_db.etl.questions.exports.records import answer_record
    from acres_db.etl.questions.exports.terminal import answer_text

    if (question is None) == (file is None):
        raise click.UsageError("Give a question in quotes, or --from FILE.jsonl, but not both.")
    batch = read_questions(file, getattr(file, "name", "stdin")) if file else [Asked(question or "")]
    with open_database(db, write=True) as connection:
        for asked in batch:
            answer, changes = asking.ask(connection, asked.question, asked.pmids or pmids, (*asked.exclude, *exclude))
            record = answer_record(answer) | {"changes": changes}
            if output_format == "text":
                click.echo(
                    answer_text(answer, min(120, max(90, shutil.get_terminal_size().columns))) + "\n" * bool(file)
                )
            elif file:
                click.echo(json.dumps(record, ensure_ascii=False))
            else:
                print_json(record)
            for change in changes:
                note(f"Changed in question {answer.question_id}: {change}")
