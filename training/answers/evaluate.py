"""Print the accuracy of retrieval, answers and grades."""

from training.answers import grades, on_question, questions
from training.answers.corpora import bulk_database, database_of, development_cases, distractors, medevidence


def main() -> None:
    for name, cases in (("Evidence Inference (validation)", development_cases()), ("MedEvidence", medevidence())):
        with database_of([*distractors(), *(source for case in cases for source in case.sources)]) as connection:
            questions.score(connection, name, cases)
    with bulk_database() as connection:
        on_question.score(connection)
    grades.score()


if __name__ == "__main__":
    main()
