"""Score the SORT grade on Clinical Inquiries (Mollá et al. 2016), beside the classifier of Sarker's thesis.

Most of the abstracts that the authors graded are not in the corpus. A study is therefore its citation's title, with
or without `<longtext>`, the grader's own account of it. Abstracts are used where the corpus has them, or where
ACRES_GRADED_DB names a database that they have been fetched into. Run this module to list their PMIDs.
"""

import os
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from lxml import etree
from scipy.sparse import csr_matrix, hstack
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold
from sklearn.svm import LinearSVC

from acres_db.answers.answer import Finding
from acres_db.answers.grade import known_design, sort_grade
from acres_db.article import Article, Section
from acres_db.etl.database import open_database
from acres_db.etl.rows import any_of
from acres_db.etl.stored import stored_articles
from acres_db.evidence.design import classify_design
from acres_db.evidence.quality import assess_quality, sort_level
from acres_db.text.document import Document
from acres_db.trials.report import TrialReport
from acres_db.vocabulary import find_concepts
from training.data import DATA, SEED, article_of, read_jsonl

GRADES = "ABC"
FOLDS = 10
Predict = Callable[[np.ndarray, np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Graded:
    question_id: str
    question: str
    grade: str
    studies: tuple[Article, ...]


def read_inquiries() -> list[Graded]:
    """Each graded answer that cites a PMID. The text of `<sor>` gives the grade away, and is not read."""
    graded = []
    for record in etree.parse(str(DATA / "clinical-inquiries" / "ClinicalInquiries.xml")).iter("record"):
        for snip in record.iter("snip"):
            grade = next(snip.iter("sor")).get("type", "").upper()
            accounts: dict[tuple[str, str], list[str]] = {}
            for ref in snip.iter("ref"):
                account = next(ref.itersiblings("longtext", preceding=True)).text
                accounts.setdefault((ref.get("id", ""), ref.text or ""), []).append(account or "")
            studies = tuple(
                Article(
                    _title(citation),
                    tuple(Section(None, text) for text in texts),
                    int(key) if key.isdigit() else None,
                    journal=citation,  # it is only searched for a name
                )
                for (key, citation), texts in accounts.items()
            )
            if grade in tuple(GRADES) and any(study.pmid for study in studies):
                graded.append(Graded(record.get("id", ""), record.findtext("question", ""), grade, studies))
    return graded


def _title(citation: str) -> str:
    """The citation without its authors."""
    return re.sub(r"^.{0,200}?(?:et al|\b[A-Z]{1,3}|Jr)\. ", "", " ".join(citation.split()))


def known_abstracts(graded: Sequence[Graded]) -> dict[int | None, Article]:
    articles = [article_of(row) for row in read_jsonl("clinical-inquiries/abstracts.jsonl.gz")]
    if path := os.environ.get("ACRES_GRADED_DB"):
        cited = any_of(study.pmid for item in graded for study in item.studies if study.pmid)
        with open_database(path) as connection:
            ids = connection.execute(
                f"SELECT article_id FROM articles WHERE pmid IN {cited} AND abstract <> ''"
            ).fetchall()
            articles += stored_articles(connection, (article_id for (article_id,) in ids)).values()
    return {article.pmid: article for article in articles}


def appraise(article: Article) -> Finding:
    document = Document(article)
    design = classify_design(document)
    quality = assess_quality(document, design, TrialReport())
    level = sort_level(quality.rating, True)
    return Finding(0, article.pmid, "", known_design(design.design, article), level, quality.participants)


def score() -> None:
    graded = read_inquiries()
    abstracts = known_abstracts(graded)
    views: dict[str, Callable[[Article], Article]] = {
        "citations alone": lambda study: replace(study, sections=()),
        "<longtext> for the abstract (optimistic)": lambda study: study,
        f"the {len(abstracts)} abstracts at hand, else citations": lambda study: (
            abstracts.get(study.pmid) or replace(study, sections=())
        ),
    }
    truth = np.array([GRADES.index(item.grade) for item in graded])
    folds = list(
        GroupKFold(FOLDS, shuffle=True, random_state=SEED).split(truth, groups=[item.question_id for item in graded])
    )
    print(
        f"SORT grade, {len(graded)} graded answers, {FOLDS}-fold by question: accuracy, error distance, precision of A"
    )
    _report("always B", truth, np.ones_like(truth))
    for name, view in views.items():
        print(f" from {name}")
        bodies = [[view(study) for study in item.studies] for item in graded]
        for label, predict in _methods(bodies, truth).items():
            given = np.empty_like(truth)
            for train, test in folds:
                given[test] = predict(train, test)
            _report(label, truth, given)


def _methods(bodies: list[list[Article]], truth: np.ndarray) -> dict[str, Predict]:
    facts = [[appraise(study) for study in body] for body in bodies]
    # Stand-in texts do not say whether the studies agree, so the rules take it that they do.
    rules = np.array([GRADES.index(sort_grade(studies, studies, consistent=True)[0]) for studies in facts])
    titles = [_masked(" ".join(study.title for study in body)) for body in bodies]
    texts = [_masked(" ".join(study.abstract or study.title for study in body)) for body in bodies]
    designs = DictVectorizer().fit_transform([Counter(study.design for study in studies) for studies in facts]).log1p()
    levels = (
        DictVectorizer()
        .fit_transform(
            [
                Counter(f"{s.design} {s.level}" for s in studies) | Counter([GRADES[rule]])
                for studies, rule in zip(facts, rules, strict=True)
            ]
        )
        .log1p()
    )

    def words(documents: list[str], train: np.ndarray) -> csr_matrix:
        vectorizer = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True)
        return vectorizer.fit([documents[at] for at in train]).transform(documents)

    def learn(features: Any, train: np.ndarray, test: np.ndarray) -> np.ndarray:
        return LogisticRegression(max_iter=500).fit(features[train], truth[train]).predict(features[test])

    def thesis(train: np.ndarray, test: np.ndarray) -> np.ndarray:
        """Start from B. Each classifier in turn, made wary of leaving B, moves what is still B to A or C."""
        given = np.ones(len(test), dtype=truth.dtype)
        for features in (words(texts, train), designs.toarray(), words(titles, train)):
            model = LinearSVC(C=0.3, class_weight={0: 1, 1: 1.5, 2: 1}, random_state=SEED).fit(
                features[train], truth[train]
            )
            given = np.where(given == 1, model.predict(features[test]), given)
        return given

    return {
        "SORT's rules (what acres uses)": lambda train, test: rules[test],
        "the thesis's classifier": thesis,
        "bag of words": lambda train, test: learn(words(texts, train), train, test),
        "model on the rules' facts": lambda train, test: learn(levels, train, test),
        "model on those facts and the words": lambda train, test: learn(
            hstack([levels, 2 * words(texts, train)]).tocsr(), train, test
        ),
    }


def _masked(text: str) -> str:
    for concept in reversed(find_concepts(text)):
        if concept.kind == "disease":
            text = f"{text[: concept.start]}DISEASE{text[concept.end :]}"
    return text


def _report(label: str, truth: np.ndarray, given: np.ndarray) -> None:
    distance = np.abs(truth - given).sum() / np.where(truth == 1, 1, 2).sum()
    as_a = truth[given == 0]
    precision = f"{(as_a == 0).mean():.2f} of {len(as_a)}" if len(as_a) else "none given"
    print(f"  {label:<40}{(truth == given).mean():.3f}   {distance:.3f}   {precision}")


if __name__ == "__main__":
    print(*sorted({study.pmid for item in read_inquiries() for study in item.studies if study.pmid}), sep="\n")
