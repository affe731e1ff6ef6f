"""The demo's database: a dozen well-known trials, paraphrased, and one question about them."""

from pathlib import Path

import acres_db
from acres_db.article import Article
from acres_db.errors import AcresError
from acres_db.etl.database import open_database
from acres_db.etl.ingest import ingest_records, outdated_articles, reextract_articles
from acres_db.etl.questions.asking import ask
from acres_db.etl.readers import read
from acres_db.location import DEMO_DATABASE, DatabasePath, database_path

TRIALS = Path(acres_db.__file__).with_name("demo_trials.nbib")
QUESTION = "Do beta-blockers reduce mortality in heart failure?"


def demo(db: DatabasePath = None) -> Path:
    """Build the demo's database, or bring it up to date, and return its path."""
    path = database_path(db or DEMO_DATABASE)
    records = [record for record in read(TRIALS) if isinstance(record, Article)]
    with open_database(path, create=True) as connection:
        # The paraphrases bear real PMIDs, so they must never meet the real records.
        sql = "SELECT 1 FROM articles WHERE copyright IS DISTINCT FROM ? LIMIT 1"
        if connection.execute(sql, [records[0].copyright]).fetchall():
            raise AcresError(
                f"{path} holds other articles, and the demo needs a database of its own. Name one with --db."
            )
        ingest_records(connection, records, workers=1)
        reextract_articles(connection, outdated_articles(connection), workers=1)
        ask(connection, QUESTION)
    return path
