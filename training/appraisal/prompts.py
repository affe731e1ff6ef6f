"""The prompts of Evidence Inference (DeYoung et al. 2020)."""

import html
from dataclasses import dataclass
from difflib import SequenceMatcher

from acres_db.text.document import Document
from training.data import read_jsonl
from training.trials.corpus import document_of

DIRECTIONS = {"increased": "higher", "decreased": "lower", "no difference": "no difference"}


@dataclass(frozen=True)
class Prompt:
    document: Document
    intervention: str
    comparator: str
    outcome: str
    direction: str
    evidence: int  # the sentence that holds most of the doctor's quotation

    @property
    def question(self) -> str:
        return f"What is the effect of {self.intervention} on {self.outcome}, compared with {self.comparator}?"


def prompts(*splits: str) -> list[Prompt]:
    found = []
    for record in read_jsonl("evidence-inference/prompts.jsonl.gz"):
        if record["split"] in splits:
            record["sections"] = [part | {"label": part["label"].rstrip(": ").upper()} for part in record["sections"]]
            document = document_of(record | {"pmid": record["pmid"] or 0})
            phrases = (html.unescape(record[name]).strip() for name in ("intervention", "comparator", "outcome"))
            intervention, comparator, outcome = phrases
            evidence = _sentence_of(html.unescape(record["evidence"]).strip(), document)
            found.append(Prompt(document, intervention, comparator, outcome, DIRECTIONS[record["direction"]], evidence))
    return found


def _sentence_of(quotation: str, document: Document) -> int:
    start = document.abstract.find(quotation)
    end = start + len(quotation)
    if start < 0:
        match = SequenceMatcher(None, document.abstract, quotation, autojunk=False).find_longest_match()
        start, end = match.a, match.a + match.size
    shared = [min(end, sentence.end) - max(start, sentence.start) for sentence in document.sentences]
    return shared.index(max(shared))
