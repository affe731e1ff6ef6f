"""`acres publish`: a read-only site in a folder, which Datasette alone can serve."""

import json
import shutil
import sqlite3
import tempfile
from contextlib import closing
from os import PathLike
from pathlib import Path

from datasette.inspect import inspect_hash
from datasette.utils import escape_sqlite

from acres_db.errors import AcresError
from acres_db.etl.questions.exports import FORMATS, render
from acres_db.etl.questions.store import load_answer
from acres_db.etl.snapshot.build import DATABASE_NAME, build_snapshot, private_copy
from acres_db.location import DatabasePath, database_path
from acres_db.site.metadata import SETTINGS, STATIC, TEMPLATES, site_metadata

_HERE = Path(__file__).parent
_MANIFEST = ".acres-files.json"
_PLUGIN = '''"""Load the pages from the package beside this file."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent))

from acres_pages.plugin import *  # noqa: E402, F403
'''


def publish(folder: str | PathLike[str], *, include_abstracts: bool = False, db: DatabasePath = None) -> Path:
    """Write the site to a new or empty folder, or over one that this function wrote."""
    folder = Path(folder).expanduser()
    earlier = _earlier_files(folder)
    # The copy of the database holds whole abstracts, so it is kept well away from the folder.
    with tempfile.TemporaryDirectory(prefix="acres-") as private:
        copy, _ = private_copy(database_path(db), Path(private))
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".draft-", dir=folder) as draft:
            _write_site(copy, Path(draft), include_abstracts)
            _move_in(Path(draft), folder, earlier)
    return folder


def _earlier_files(folder: Path) -> set[str]:
    if (folder / _MANIFEST).is_file():
        names = json.loads((folder / _MANIFEST).read_text(encoding="utf-8"))
        return {name for name in names if (folder / name).resolve().is_relative_to(folder.resolve())}
    if folder.exists() and (not folder.is_dir() or any(not entry.name.startswith(".") for entry in folder.iterdir())):
        raise AcresError(f"{folder} exists, and is not a site that `acres publish` wrote. Name a new or empty folder.")
    return set()


def _write_site(copy: Path, site: Path, abstracts: bool) -> None:
    snapshot = site / f"{DATABASE_NAME}.db"
    build_snapshot(copy, snapshot, abstracts=abstracts, public=True)
    shutil.copytree(TEMPLATES, site / "templates")
    shutil.copytree(STATIC, site / "static")
    shutil.copytree(_HERE / "pages", site / "plugins" / "acres_pages", ignore=shutil.ignore_patterns("__pycache__"))
    (site / "plugins" / "acres_site.py").write_text(_PLUGIN, encoding="utf-8")
    (site / "requirements.txt").write_text("datasette>=0.65.1,<1\n", encoding="utf-8")
    holds = "whole abstracts" if abstracts else "short quotations, and no whole abstract"
    instructions = (_HERE / "published_readme.md").read_text(encoding="utf-8").format(holds=holds)
    (site / "README.md").write_text(instructions, encoding="utf-8")
    with closing(sqlite3.connect(snapshot)) as connection:
        _write_answers(connection, site / "static" / "answers")
        tables = [row[0] for row in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        counts = {
            name: connection.execute(f"SELECT count(*) FROM {escape_sqlite(name)}").fetchone()[0] for name in tables
        }
    # This file is what makes `datasette FOLDER` open the database as immutable.
    inspected = {
        "file": snapshot.name,
        "hash": inspect_hash(snapshot),
        "size": snapshot.stat().st_size,
        "tables": {name: {"count": count} for name, count in counts.items()},
    }
    files = {"metadata": site_metadata(), "settings": SETTINGS, "inspect-data": {DATABASE_NAME: inspected}}
    for name, content in files.items():
        (site / f"{name}.json").write_text(json.dumps(content, indent=1), encoding="utf-8")


def _write_answers(snapshot: sqlite3.Connection, folder: Path) -> None:
    folder.mkdir()
    for (question_id,) in snapshot.execute("SELECT question_id FROM questions").fetchall():
        answer = load_answer(snapshot, question_id)
        for extension in FORMATS:
            (folder / f"question-{question_id}.{extension}").write_bytes(render(answer, extension))


def _move_in(draft: Path, folder: Path, earlier: set[str]) -> None:
    """Files of an earlier publication are replaced or removed, and the user's own are left alone."""
    names = {file.relative_to(draft).as_posix() for file in draft.rglob("*") if file.is_file()}
    (folder / _MANIFEST).write_text(json.dumps(sorted(names | earlier), indent=1), encoding="utf-8")
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (draft / name).replace(folder / name)
    for name in earlier - names:
        (folder / name).unlink(missing_ok=True)
    for abandoned in set(folder.glob(".draft-*")) - {folder / draft.name}:
        shutil.rmtree(abandoned)
