"""Print the trial extractor's figures: on dev through `acres ingest`, and on the held-out folds of train."""

from acres_db.text.tokens import Tokens
from acres_db.trials.confidence import judge_with
from acres_db.trials.extract import extract_trial, report_of
from acres_db.trials.report import TrialReport
from training.data import read_jsonl
from training.trials.calibrate import fit_weights, held_out_drafts, judged_evidence
from training.trials.corpus import Record, document_of
from training.trials.examples import outcome_document
from training.trials.scoring import Claim, claims_of, scorer, verdicts
from training.trials.summary_scores import Tally, score_summary

_BANDS = ((0.0, 0.6), (0.6, 0.75), (0.75, 0.9), (0.9, 0.95), (0.95, 1.01))
_PARTS = 5


def main() -> None:
    dev = read_jsonl("trials/dev.jsonl.gz")
    runs = {"dev": (dev, scorer().claims_among(scorer().extract_rows(dev))), "held-out train": _held_out()}
    scores = [scorer().score(records, claims) for records, claims in runs.values()]
    print("| figure | " + " | ".join(runs) + " |\n|---|---|---|")
    for figure in scores[0]:
        print(f"| {figure} | " + " | ".join(str(score[figure]) for score in scores) + " |")
    for name, (records, claims) in runs.items():
        print(f"\nCalibration, {name}\n{_calibration(records, claims)}")

    tally = Tally()
    for record in dev:
        if record["kind"] == "trial":
            score_summary(tally, record, extract_trial(document_of(record)))
    for record in read_jsonl("outcome-mentions/abstracts.jsonl.gz"):
        if record["split"] == "test":
            tokens, outcomes, begins = outcome_document(record)
            found = _outcome_extents(tokens, extract_trial(tokens.document), begins)
            tally.match("outcome mentions (test)", found, outcomes, lambda a, b: a[0] < b[1] and b[0] < a[1])
    print(f"\nThe rest of the summary, dev\n{tally.table()}")


def _held_out() -> tuple[list[Record], dict[str, list[Claim]]]:
    """Confidence was fitted on these abstracts, so here it is fitted again without each fifth of them."""
    drafts = held_out_drafts()
    judged = [judged_evidence(record, draft) for record, draft in drafts]
    judges = [
        judge_with(fit_weights([items for i, items in enumerate(judged) if i % _PARTS != part]))
        for part in range(_PARTS)
    ]
    claims = {
        record["pmid"]: claims_of(report_of(draft, judges[i % _PARTS])) for i, (record, draft) in enumerate(drafts)
    }
    return [record for record, _ in drafts], claims


def _calibration(records: list[Record], claims: dict[str, list[Claim]]) -> str:
    judged = [
        (claim["confidence"], verdict)
        for record in records
        for claim, verdict, counted in verdicts(
            record, sorted(claims.get(record["pmid"], []), key=lambda c: -c["confidence"])
        )
        if counted
    ]
    lines = ["| confidence | rows | mean confidence | right | wrong direction |", "|---|---|---|---|---|"]
    for low, high in _BANDS:
        if band := [(confidence, verdict) for confidence, verdict in judged if low <= confidence < high]:
            mean, right = sum(c for c, _ in band) / len(band), sum(v == "right" for _, v in band) / len(band)
            reversed_rows = sum(verdict in ("groups swapped", "polarity wrong") for _, verdict in band)
            lines.append(f"| {low} to {min(high, 1)} | {len(band)} | {mean:.2f} | {right:.2f} | {reversed_rows} |")
    return "\n".join(lines)


def _outcome_extents(tokens: Tokens, report: TrialReport, begins: int) -> list[tuple[int, int]]:
    spans = {span for outcome in report.outcomes for span in outcome.mentions if not span.in_title}
    return sorted(
        (span.start + tokens.offset, span.end + tokens.offset) for span in spans if span.start + tokens.offset >= begins
    )
