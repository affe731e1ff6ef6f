"""Files of made-up records, and the rows that they give."""

from acres_db.etl.catalog import describe_tables
from acres_db.etl.database import open_database

DRUGS = ("aspirin", "metformin", "amoxicillin", "ramipril", "honey")


def trial_record(pmid):
    drug, size, events = DRUGS[pmid % len(DRUGS)], 100 + pmid % 97, 5 + pmid % 23
    return (
        f"PMID- {pmid}\nTI  - Trial {pmid} of {drug} in pneumonia.\n"
        f"AB  - METHODS: We randomly assigned adults with pneumonia to {drug} (n={size}) or placebo (n={size}). "
        f"RESULTS: Death occurred in {events} of {size} given {drug} and {2 * events} of {size} given placebo.\n"
        f"PT  - Randomized Controlled Trial\nSI  - ClinicalTrials.gov/NCT{pmid // 2:08}\n\n"
    )


def other_record(pmid, kind="Case Reports", more=""):
    return f"PMID- {pmid}\nTI  - Thoughts on ward rounds, {pmid}.\nAB  - Ward rounds are long.\nPT  - {kind}\n{more}\n"


def write_records(path, pmids, trial_every=1):
    path.write_text("".join(other_record(pmid) if pmid % trial_every else trial_record(pmid) for pmid in pmids))
    return path


def all_rows(db):
    with open_database(db) as connection:
        tables = [
            name for name, kind, _ in describe_tables(connection).rows if kind == "table" and name != "acres_meta"
        ]
        return {table: connection.execute(f"FROM {table} ORDER BY ALL").fetchall() for table in tables}
