"""Print the accuracy of retrieval, answers and grades."""

from acres_db.etl.database import open_database
from training.answers import grades, on_question, questions
from training.answers.corpora import among_distractors, bulk_database, evidence_inference, medevidence


def main() -> None:
    with bulk_database() as bulk:
        for name, cases in (("Evidence Inference test", evidence_inference("test")), ("MedEvidence", medevidence())):
            with among_distractors(bulk, cases) as connection:
                questions.score(connection, name, cases)
        with open_database(bulk) as connection:
            on_question.score(connection)
    grades.score()


if __name__ == "__main__":
    main()
