"""Made-up result sentences, drawn from the grammar in labels/result_sentences.txt."""

import random
import re
from collections.abc import Iterator

from acres_db.evidence.roles import COMPARATOR, INTERVENTION, OUTCOME
from training.data import SEED
from training.trials.corpus import LABELS

_SHARES = {"higher": 30, "lower": 30, "better": 7, "worse": 2, "same": 31}
_OUTCOMES = {1: "quality of life", -1: "pain", 0: "amount"}  # a name for each polarity
_OTHERS = (
    "nausea|blood loss|heart rate|satisfaction|length of stay|body weight|adverse events|serum creatinine|sleep quality"
    "|mortality|exercise capacity|the number of relapses|total cholesterol|anxiety|costs|time to recovery|infection"
).split("|")
_STATISTICS = {"PLOW": "<p-low>", "PHIGH": "<p-high>", "HOLDS": "ciholdsnull", "EXCLUDES": "ciexcludesnull"}


def invented_sentences(count: int) -> Iterator[tuple[list[str], str, bool | None]]:
    """Marked words, the outcome's name, and whether the intervention had more of it; None for no difference."""
    chance = random.Random(SEED)
    lines = (line.partition(":") for line in (LABELS / "result_sentences.txt").read_text("utf-8").splitlines())
    grammar = {name: choices.split("|") for name, _, choices in lines}

    def expand(text: str) -> str:
        return re.sub(r"<([a-z ]+)>", lambda found: expand(chance.choice(grammar[found[1]])), text)

    def clause(outcome: str, polarity: int) -> tuple[list[str], bool | None]:
        kinds = [kind for kind in _SHARES if polarity or kind not in ("better", "worse")]
        [kind] = chance.choices(kinds, [_SHARES[kind] for kind in kinds])
        is_subject_high = {"lower": False, "better": polarity > 0, "worse": polarity < 0}.get(kind, True)
        higher = is_subject_high == (chance.random() < 0.65)  # a sentence is mostly about the intervention
        high, low = (INTERVENTION, COMPARATOR) if higher else (COMPARATOR, INTERVENTION)
        best, worst = (high, low) if polarity > 0 else (low, high)
        slots = _STATISTICS | _figures(chance) | {"HIGH": high, "LOW": low, "BEST": best, "WORST": worst}
        slots["OUTCOME"] = outcome
        words = [chance.choice(_OTHERS) if w == "OTHER" else slots.get(w, w) for w in expand(f"<{kind}>").split()]
        return " ".join(words).split(), None if kind == "same" else higher

    for _ in range(count):
        polarity = chance.choice(list(_OUTCOMES))
        words, higher = clause(OUTCOME, polarity)
        if chance.random() < 0.35:
            first, second = chance.sample([words, clause(chance.choice(_OTHERS), 1)[0]], 2)
            words = [*first, *expand("<joint>").split(), *second]
        yield [*expand("<opening>").replace("NUMBER", "12").split(), *words, "."], _OUTCOMES[polarity], higher


def _figures(chance: random.Random) -> dict[str, str]:
    small = chance.uniform(2, 60)
    big = small * chance.uniform(1.1, 1.6) + 1
    form = chance.choice(["{0:.0f} %", "{0:.1f} %", "{1} ( {0:.1f} % )", "{0:.1f} ± {1}", "{0:.1f} days", "{0:.1f}"])
    return {
        "SMALL": form.format(small, chance.randint(3, 40)),
        "BIG": form.format(big, chance.randint(3, 40)),
        "BELOW": f"{chance.uniform(0.2, 0.9):.2f}",
        "ABOVE": f"{chance.uniform(1.1, 4):.2f}",
        "NUMBER": str(chance.randint(2, 48)),
    }
