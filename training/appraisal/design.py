"""Train and score the study design model."""

import csv
import zlib
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from sklearn.metrics import f1_score

from acres_db.article import Article, Section
from acres_db.etl.readers import read
from acres_db.evidence.design import classify_design
from acres_db.evidence.design_cues import design_features
from acres_db.evidence.design_rules import design_from_mesh, design_from_title, design_from_types
from acres_db.evidence.linear import LinearModel, plain_words
from acres_db.text.document import Document
from training.appraisal.fitting import feature_matrix, feature_rows, fit_weights
from training.data import DATA, read_jsonl
from training.trials.corpus import Record, document_of, training_records

TRIAL = "randomized trial"
STUDY_TYPES = {
    "Human-RCT-drug-intervention": TRIAL,
    "Human-RCT-non-drug-intervention": TRIAL,
    "Human-systematic-review": "systematic review",
    "Non-systematic-review": "review",
    "Clinical-study-protocol": "protocol",
    "Human-case-report": "case series",
    "Animal-other": "animal or laboratory study",
    "Animal-drug-intervention": "animal or laboratory study",
    "Animal-non-drug-intervention": "animal or laboratory study",
    "In-vitro-study": "animal or laboratory study",
}
# This class mixes trials of tests with observational studies that mention a trial.
MIXED_STUDY_TYPE = "Human-RCT-non-intervention"
FEATURES = 15_000


@dataclass(frozen=True)
class Example:
    document: Document  # without publication types or MeSH
    trial: bool | None  # None where the source does not say
    design: str | None


def study_types(split: str, mixed: bool | None = None) -> list[Example]:
    with open(DATA / f"study-types/{split}.csv", encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return [
        Example(
            Document(Article(row["title"], (Section(None, row["abstract"]),), _pmid(row["pmid"]))),
            mixed if row["accepted_label"] == MIXED_STUDY_TYPE else STUDY_TYPES.get(row["accepted_label"]) == TRIAL,
            STUDY_TYPES.get(row["accepted_label"]),
        )
        for row in rows
    ]


def _pmid(text: str) -> int | None:
    return int(text) if text.isdigit() else None


def labelled_trials(records: list[Record]) -> list[Example]:
    return [Example(document_of(record), record["kind"] == "trial", None) for record in records]


@cache
def _indexed_articles() -> list[Article]:
    articles = (record for record in read(DATA / "bulk/pubmed") if isinstance(record, Article))
    typed = (article for article in articles if article.abstract and (article.mesh or _stated_design(article)))
    return list({article.pmid: article for article in typed}.values())


def indexed(split: str) -> list[Example]:
    """Records of bulk/pubmed, labelled by NLM's types and MeSH. A quarter are the test split, an eighth validation."""
    splits = ("test", "test", "val", *["train"] * 5)
    articles = [a for a in _indexed_articles() if splits[zlib.crc32(str(a.pmid).encode()) % 8] == split]
    return [Example(_bare(a), _stated_design(a) == TRIAL, _stated_design(a) or "other") for a in articles]


def never_say_random() -> list[Example]:
    """Abstracts with MeSH but no types. They teach that a double-blind study is a trial even without the word."""
    examples = []
    for article in read(DATA / "bulk/abstracts.xml.gz"):
        if isinstance(article, Article) and article.mesh and "random" not in (article.title + article.abstract).lower():
            about_trials = any(heading.endswith("as Topic") for heading in article.mesh)
            if "Humans" in article.mesh and not about_trials and "Double-Blind Method" in article.mesh:
                examples.append(Example(_bare(article), True, None))
            elif not {"Double-Blind Method", "Cross-Over Studies", "Random Allocation", "Placebos"} & set(article.mesh):
                # Without types, a prospective or follow-up study may as well be a trial as a cohort.
                headings = set(article.mesh) - {"Prospective Studies", "Follow-Up Studies"}
                design = None if about_trials else design_from_mesh(headings, ())
                if design or "Randomized Controlled Trials as Topic" in article.mesh:
                    examples.append(Example(_bare(article), False, design or "review"))
    return examples


def _stated_design(article: Article) -> str | None:
    by_mesh = design_from_mesh(article.mesh, article.publication_types)
    by_type = design_from_types(article.publication_types)
    return by_mesh if by_type is None or (by_type == TRIAL and by_mesh == "animal or laboratory study") else by_type


def _bare(article: Article) -> Document:
    return Document(replace(article, publication_types=(), mesh=(), journal=None))


def training_examples(*, with_validation: bool = True) -> list[Example]:
    scored = [*study_types("test"), *indexed("test"), *labelled_trials(read_jsonl("trials/dev.jsonl.gz"))]
    validation = [*study_types("val"), *indexed("val")]
    examples = [*never_say_random(), *indexed("train"), *study_types("train"), *labelled_trials(training_records())]
    held_out = {name for example in (scored if with_validation else scored + validation) for name in _names(example)}
    # Where corpora overlap the later label wins: trials/train says whether arms are compared, and NLM does not.
    distinct = {_names(example)[0]: example for example in validation + examples}
    return [_corrected(example) for example in distinct.values() if held_out.isdisjoint(_names(example))]


def _names(example: Example) -> list[object]:
    """Its title and any PMID: some records of study-types have none."""
    pmid = example.document.article.pmid
    return [" ".join(plain_words(example.document.title)), *([pmid] if pmid else [])]


def _corrected(example: Example) -> Example:
    """Indexers often leave out a design that the title states."""
    by_title = design_from_title(example.document.title)
    if by_title and (not example.trial or by_title == "protocol"):
        return replace(example, trial=False, design=by_title)
    return example


def fit(examples: list[Example]) -> LinearModel:
    features = [design_features(example.document) for example in examples]
    rows = feature_rows(features, at_least=5, most=FEATURES)
    matrix = feature_matrix(features, rows)
    judged = [at for at, example in enumerate(examples) if example.trial is not None]
    trial = fit_weights(matrix[judged], [examples[at].trial for at in judged], c=10)
    named = [at for at, example in enumerate(examples) if example.design not in (None, TRIAL)]
    designs = [str(examples[at].design) for at in named]
    counts = Counter(designs)
    balance = [(len(designs) / len(counts) / counts[design]) ** 0.5 for design in designs]
    return LinearModel(
        [TRIAL, *sorted(counts)], rows, np.hstack([trial, fit_weights(matrix[named], designs, 10, balance)])
    )


def train() -> None:
    fit(training_examples()).save("design")


def scores(examples: list[Example], model: LinearModel | None = None) -> dict[str, float]:
    """F1 of each design, from text alone. Meta-analyses count as systematic reviews."""

    def merged(design: str | None) -> str:
        return "systematic review" if design == "meta-analysis" else design or "other"

    judged = [example for example in examples if example.trial is not None]
    truth = [TRIAL if example.trial else merged(example.design) for example in judged]
    found = [merged(classify_design(example.document, model).design) for example in judged]
    names = sorted(set(truth) - {"other"})
    return dict(zip(names, f1_score(truth, found, labels=names, average=None), strict=True))


def evaluate() -> None:
    sets = {
        "study-types test": study_types("test"),
        f"study-types test, {MIXED_STUDY_TYPE} as trials": study_types("test", mixed=True),
        "bulk/pubmed, held-out quarter": indexed("test"),
    }
    for name, examples in sets.items():
        judged = [example for example in examples if example.trial is not None]
        print(f"Study design from text alone, F1: {name} ({len(judged)} abstracts)")
        says_random = ["random" in (e.document.title + e.document.abstract).lower() for e in judged]
        print(f"  {'baseline: trial if it says random':36} {f1_score([e.trial for e in judged], says_random):.3f}")
        for design, f1 in scores(examples).items():
            print(f"  {design:36} {f1:.3f}")
    records = read_jsonl("trials/dev.jsonl.gz")
    passed = np.array([classify_design(document_of(record)).is_trial for record in records])
    print("Let through to the trial extractor: trials dev")
    for name, chosen in {
        "trials with results": [bool(record.get("results")) for record in records],
        "all trials": [record["kind"] == "trial" for record in records],
        "others (all say random)": [record["kind"] != "trial" for record in records],
    }.items():
        print(f"  {name:36} {passed[chosen].mean():.3f} of {sum(chosen)}")
