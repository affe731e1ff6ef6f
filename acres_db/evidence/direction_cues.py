"""What a marked sentence says of its outcome: whether the groups differ, and which way."""

import re
from collections.abc import Sequence
from functools import lru_cache

from acres_db.evidence.linear import Features, ngrams
from acres_db.evidence.roles import COMPARATOR, INTERVENTION, OUTCOME

_KINDS = {
    "up": r"higher|highest|greater|greatest|more|longer|longest|larger|increas\w+|rose|rise|elevat\w+"
    r"|prolong\w+|enhanc\w+|rais\w+|gain\w*|excess|augment\w*|twice|doubled|stronger|heavier|deeper|promot\w+",
    "down": r"lower\w*|lowest|less|lesser|least|fewer|shorte\w+|smaller|reduc\w+|decreas\w+|declin\w+|fell|fall|drop\w*"
    r"|attenuat\w+|prevent\w*|suppress\w+|diminish\w+|inhibit(?:ed|s)|lost|alleviat\w+|reliev\w+|protect\w+|blunt\w+"
    r"|depressed",
    "better": r"better|best|improv\w+|superior|favou?r\w*|benefi\w+|effective|efficacious|outperform\w+",
    "worse": r"worse\w*|inferior|poorer|impair\w+|deteriorat\w+",
    "sooner": r"faster|earlier|quicker|sooner|rapid\w*",
    "same": r"similar\w*|comparabl\w+|equivalen\w+|equal\w*|same|identical|unchanged|unaffected|noninferior\w*|ns"
    r"|nonsignificant\w*|insignificant\w*|trend\w*|tend\w+|borderline",
    "not": r"no|not|neither|nor|none|without|fail\w*|non|cannot|unlikely|lack\w*|ineffective",
    "significant": r"significan\w+",
    "<p-low>": "<p-low>",
    "<p-high>": "<p-high>",
}
_KIND = re.compile("|".join(f"({pattern})" for pattern in _KINDS.values()))
_KIND_NAMES = list(_KINDS)
_SIGNS = {"up": 1, "down": -1, "better": 1, "worse": -1, "sooner": -1}
_BREAKS = frozenset([";", "but", "while", "whereas", "although", "though", "however", "despite", "except", "whilst"])
_AGAINST = frozenset(["than", "compared", "vs", "comparison", "relative", "over", "against"])
_CHANGE_NOUNS = re.compile(r"(?:reduction|decrease|decline|fall|drop|increase|rise|gain|improvement)s?$")
_RATIOS = frozenset(["hr", "rr", "ratio", "aor", "irr", "ahr", "arr", "risk"])
_SIDES = {INTERVENTION: 1, COMPARATOR: -1}


@lru_cache(maxsize=50_000)
def kind_of(word: str) -> str | None:
    found = _KIND.fullmatch(word)
    return _KIND_NAMES[found.lastindex - 1] if found and found.lastindex else None


class Claim:
    """The clause of a marked sentence that holds the outcome."""

    def __init__(self, sentence: Sequence[str]) -> None:
        self.sentence = sentence
        clauses: list[list[str]] = [[]]
        depth = 0
        for at, word in enumerate(sentence):
            depth = max(0, depth + (word == "(") - (word == ")"))
            if not depth and (word in _BREAKS or _joins_claims(sentence, at)):
                clauses.append([])
            clauses[-1].append(word)
        best = max(range(len(clauses)), key=lambda at: clauses[at].count(OUTCOME))
        self.words = clauses[best]
        self.following = clauses[best + 1] if best + 1 < len(clauses) and OUTCOME not in clauses[best + 1] else []
        self.kinds = [kind_of(word) for word in self.words]
        places = [at for at, word in enumerate(self.words) if word == OUTCOME] or [0]
        self.place = max(places, key=lambda at: sum(abs(at - other) <= 3 for other in places))

    def difference_features(self) -> Features:
        """For whether the groups differ at all."""
        values = {f"has {kind}": 1.0 for kind in self.kinds if kind}
        values |= {f"then {kind}": 1.0 for kind in map(kind_of, self.following) if kind}
        values |= {f"sentence {kind}": 0.5 for kind in map(kind_of, self.sentence) if kind}
        after = [kind for kind in self.kinds[self.place :] if kind]
        before = [kind for kind in self.kinds[: self.place] if kind]
        p_value = next((kind for kind in after + before[::-1] if kind[0] == "<"), None)
        values[f"nearest {p_value}"] = values[f"next {after[:1]}"] = values[f"last {before[-1:]}"] = 1.0
        values[f"next two {after[:2]}"] = values[f"last two {before[-2:]}"] = 0.5
        denied = {"not", "same"} & set(self.kinds)
        values[f"denied {bool(denied)} {p_value} {'significant' in self.kinds}"] = 1.0
        values[f"groups {len(_SIDES.keys() & self.sentence)}"] = 1.0
        values[f"against {not _AGAINST.isdisjoint(self.sentence)} {'both' in self.words}"] = 1.0
        values[f"interval {self._interval()}"] = 1.0
        return ngrams([_shape(word) for word in self.words]), values

    def sign_features(self, polarity: int) -> Features:
        """For which way they differ: each changes sign when the groups change places. `polarity` 1 is good, -1 bad."""
        values: dict[str, float] = {}
        cues = [(at, kind) for at, kind in enumerate(self.kinds) if kind in _SIGNS]
        if cues:
            at, kind = min(cues, key=lambda cue: abs(cue[0] - self.place - 0.5))
            at, kind, sign = self._read_cue(at, str(kind))
            side, how = self._subject(at)
            family = "better" if kind in ("better", "worse") else "sooner" if kind == "sooner" else "size"
            values[family] = values[f"{family} {how}"] = sign * side
            values[f"{family} polarity"] = sign * side * polarity
            values[f"{family} unoriented"] = sign * 0.5
            values[f"word {self.words[at]}"] = side * 0.5
            values["all cues"] = side * sum(_SIGNS[str(kind)] for _, kind in cues) / len(cues)
        order, paired = self._figures()
        values[f"figures {paired}"] = values["figures"] = order
        values[f"figures without cue {not cues}"] = order
        values["ratio"] = self._ratio()
        values["polarity"] = polarity * self._subject(self.place)[0]
        return [], values

    def _read_cue(self, at: int, kind: str) -> tuple[int, str, int]:
        """In "a greater reduction" the noun gives the direction, and in "a smaller reduction" its opposite."""
        nouns = [place for place, word in enumerate(self.words) if _CHANGE_NOUNS.match(word)]
        sizes = [
            place
            for place, word in enumerate(self.words)
            if word.endswith(("er", "more", "less")) and self.kinds[place] in ("up", "down")
        ]
        for noun in nouns:
            for size in sizes:
                if at in (noun, size) and (0 < noun - size <= 3 or noun < self.place < size):
                    noun_kind = str(self.kinds[noun])
                    return size, noun_kind, _SIGNS[noun_kind] * _SIGNS[str(self.kinds[size])]
        return at, kind, _SIGNS[kind]

    def _subject(self, cue: int) -> tuple[int, str]:
        """1 if the clause speaks of the intervention and -1 if of the comparator, with how that is known."""
        words = self.words
        for marker in sorted(
            (at for at, word in enumerate(words) if word in _AGAINST), key=lambda at: words[at] == "vs"
        ):
            if words[marker] != "vs" or _SIDES.keys() & words[marker + 1 : marker + 4]:
                for word in words[marker + 1 : marker + 9]:
                    if word in _SIDES:
                        return -_SIDES[word], "against"
        if (
            COMPARATOR in words[cue:]
            and INTERVENTION not in words[cue:]
            and INTERVENTION in self.sentence[: len(self.sentence) // 3]
        ):
            return 1, "first"
        named = [at for at, word in enumerate(words) if word in _SIDES]
        if named:
            return _SIDES[words[min(named, key=lambda at: abs(at - cue))]], "nearest"
        return next(((_SIDES[word], "sentence") for word in self.sentence if word in _SIDES), (1, "assumed"))

    def _figures(self) -> tuple[float, str]:
        """1 if the first pair of like figures from the outcome on is higher for the intervention, -1 if lower."""
        for start in (self.place, 0):
            words = self.words[start:]
            figures = [
                at
                for at, word in enumerate(words)
                if _value(word) is not None and words[at - 1 : at] not in (["±"], ["/"], ["of"], ["="])
            ]
            percents = [at for at in figures if words[at + 1 : at + 2] == ["%"]]
            versus = next((at for at, word in enumerate(words) if word == "vs" and at + 1 in figures), None)
            if len(percents) >= 2:
                pair, how = percents[:2], "percent"
            elif versus and (
                alike := [at for at in figures if at < versus and _shape(words[at - 1]) != "0" and words[at - 1] != "("]
                or [at for at in figures if at < versus]
            ):
                pair, how = [alike[-1], versus + 1], "versus"
            else:
                continue
            first, second = (float(words[at]) for at in pair)
            side = next((_SIDES[word] for word in self.sentence if word in _SIDES), 0)
            if self.sentence[0] == "compared":
                side = -side
            return ((first > second) - (first < second)) * (side or 0.7), how
        return 0.0, "none"

    def _ratio(self) -> float:
        words = self.words[self.place :]
        for at, word in enumerate(words):
            if word in _RATIOS or (word == "or" and words[at - 1] in "(;,"):
                for following in words[at + 1 : at + 6]:
                    if (value := _value(following)) is not None and "." in following and 0 < value < 20:
                        return (value > 1) - (value < 1)
        return 0.0

    def _interval(self) -> str | None:
        return next((word for word in self.words[self.place :] if word.endswith("null")), None)


def _joins_claims(sentence: Sequence[str], at: int) -> bool:
    """Whether this is the "and" of "reduced pain and improved sleep", or of "(P < 0.05), and the rate was"."""
    if sentence[at] != "and" or not any(kind_of(word) in _SIGNS for word in sentence[:at]):
        return False
    return any(
        kind_of(word) in (*_SIGNS, "not") for word in sentence[at + 1 : at + (12 if sentence[at - 1] == "," else 3)]
    )


def _value(word: str) -> float | None:
    return float(word) if word.replace(".", "", 1).isdecimal() else None


def _shape(word: str) -> str:
    return "0" if word[0].isdigit() else word
