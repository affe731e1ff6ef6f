"""What a marked sentence says of its outcome: whether the groups differ, and which way."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, pairwise

from acres_db.evidence.cue_words import kind_of
from acres_db.evidence.linear import Features, ngrams
from acres_db.evidence.roles import COMPARATOR, INTERVENTION, MINUS, OUTCOME
from acres_db.vocabulary import outcome_polarity

_MOST_FIGURES = 20
_OWN_INTERVAL_REACH = 12  # words
_POLARITY_SIGNS = {"good": 1, "bad": -1, "unknown": 0}

_TIME_TO = re.compile(r"\btime (?:to|until) (.+)", re.IGNORECASE)

_SIGNS = {"up": 1, "down": -1, "better": 1, "worse": -1, "sooner": -1}
_SIDES = {INTERVENTION: 1, COMPARATOR: -1}
_BREAKS = frozenset(
    [";", ".", "but", "while", "whereas", "although", "though", "however", "despite", "except", "whilst"]
)
_IS = frozenset(["was", "were", "is", "are", "be"])
_AGAINST = frozenset(["than", "compared", "vs", "comparison", "relative", "over", "against"])
_CHANGE = re.compile(r"(?:reduction|decrease|decline|fall|drop|increase|rise|gain|improvement)s?$")
_CHANGED = re.compile(r"(?:reduc|decreas|declin|lower|increas|improv)ed$|fell$|rose$")
_A_FALL = re.compile(r"\b(?:reduction|decrease|decline|fall|drop|lowering)", re.IGNORECASE)
_OF_THRESHOLDS = frozenset(["more", "less", "greater", "higher", "lower", "fewer", "longer", "better"])
_NO_EFFECT = re.compile(
    r"\b(?:no|not|nor|neither|none|non|without|little|lack|failed)\b(?! (?:intervention|treatment|only))(?: \S+){0,7}? "
    r"(?:differ|signific|effect|affect|reduc|increas|decreas|improv|chang|benefi|associat|lower|higher|greater|more"
    r"|less|superior|inferior|better|worse|alter|prevent|influenc|impact|advantage|prolong|shorten|excess|_O)"
    r"|\bas \w+ as\b"
)
_IN_BOTH = re.compile(r"\b(?:both|either|neither) (?:\S+ )?(?:group|arm|treatment|drug)")
_LIKENESS_OF_OTHER_THINGS = re.compile(
    r"\b(?:of|at|from|by) the same|borderline(?! (?:statistical|signif))|(?:patients|people|subjects) similar to"
)
_RATIOS = frozenset(["hr", "rr", "ratio", "aor", "irr", "ahr", "risk"])
_NOT_A_GROUPS_FIGURE = frozenset(["±", "/", "of", "=", "to", "at", "after", "week", "day", "month", "than"])


class Claim:
    """The clause of a marked sentence that holds the outcome."""

    def __init__(self, sentence: Sequence[str]) -> None:
        self.sentence = sentence = _without_exceptions(sentence)
        clauses: list[list[str]] = [[]]
        for at, (word, depth) in enumerate(zip(sentence, _depths(sentence), strict=True)):
            if not depth and _starts_clause(sentence, at, clauses[-1]):
                clauses.append([])
            clauses[-1].append(word)
        best = max(range(len(clauses)), key=lambda at: clauses[at].count(OUTCOME))
        self.words = clauses[best]
        self.following = clauses[best + 1] if best + 1 < len(clauses) and OUTCOME not in clauses[best + 1] else []
        self.depths = _depths(self.words)
        self.kinds = _kinds(self.words)
        places = [at for at, word in enumerate(self.words) if word == OUTCOME] or [0]
        self.place = max(places, key=lambda at: sum(abs(at - other) <= 3 for other in places))

    @cached_property
    def denies_difference(self) -> bool:
        """Whether it says in so many words, or by its statistics, that no difference was shown."""
        words = [*self.words, *(self.following if self.following[:1] != ["with"] else ())]
        text = _LIKENESS_OF_OTHER_THINGS.sub("", " ".join(words))
        if {"same", "<p-high>"} & set(map(kind_of, text.split())) or "ciholdsnull" in text:
            return True
        return bool(_NO_EFFECT.search(text) or (_IN_BOTH.search(text) and _AGAINST.isdisjoint(self.words)))

    @property
    def own_ratio(self) -> float | None:
        """The side of 1 on which the interval of a ratio straight after the outcome lies; 0 if it holds 1."""
        for word in self.words[self.place + 1 : self.place + _OWN_INTERVAL_REACH]:
            if word.endswith("null"):
                return self._ratio() * (word == "ciexcludesnull") if self._ratio() else None
            if kind_of(word) or word == "%":
                break
        return None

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
        values[f"denies {self.denies_difference}"] = values[f"denies {self.denies_difference} {self._interval()}"] = 1.0
        values[f"denied {bool(denied)} {p_value} {'significant' in self.kinds}"] = 1.0
        values[f"evidence {p_value} {self._interval()} {bool(denied)}"] = 1.0
        values[f"figures apart {self._figures_apart()} {p_value is None}"] = 1.0
        values[f"groups {len(_SIDES.keys() & self.sentence)}"] = 1.0
        values[f"against {not _AGAINST.isdisjoint(self.sentence)} {'both' in self.words}"] = 1.0
        values[f"interval {self._interval()}"] = 1.0
        return ngrams(["0" if word[0].isdigit() else word for word in self.words]), values

    def sign_features(self, outcome: str) -> Features:
        """For which way they differ. Each feature changes its sign when the groups change places."""
        polarity = _polarity(outcome)
        values: dict[str, float] = {}
        if cues := self._cues():
            at, kind, sign = self._read_cue(min(cues, key=self._remoteness))
            side, how = self._subject(at)
            family = kind.replace("worse", "better") if kind in ("better", "worse", "sooner") else "size"
            if _A_FALL.search(outcome) and kind == "down" and any(map(_CHANGE.match, self.words)):
                family = "size of a fall"
            if family == "better" and polarity:  # an improvement in pain is less pain
                family, sign = "size", sign * polarity
            values[family] = values[f"{family} {how}"] = sign * side
            values[f"{family} unoriented"] = sign * 0.5
            kinds = [str(self.kinds[at]) for at in cues]
            signs = [_SIGNS[kind] * (polarity or 1 if kind in ("better", "worse") else 1) for kind in kinds]
            values["all cues"] = side * sum(signs) / len(cues)
        order, how = self._figures()
        changes = any(_CHANGE.match(word) or _CHANGED.match(word) for word in self.words)
        # Where one group is named, it is the one spoken of, and its figure need not come first.
        if len(_SIDES.keys() & self.words) == 1:
            values[f"figures of one group {how}"] = order
        else:
            kind = "a fall" if self._is_of_a_fall() else "a change" if changes else "a level"
            values[f"figures {how}"] = values[f"figures of {kind}"] = values[f"figures alone {not cues}"] = order
        # A hazard ratio below 1 means less of a bad event, but longer survival.
        values[f"ratio {'surviv' in outcome.lower() or 'time to' in outcome.lower()}"] = self._ratio()
        values["polarity"] = polarity * self._subject(self.place)[0]
        return [], values

    def _interval(self) -> str | None:
        return next((word for word in self.words[self.place :] if word.endswith("null")), None)

    def _figures_apart(self) -> int | None:
        """The gap between the first two percentages, in steps of five points."""
        words = self.words[self.place :]
        shares = [float(word) for word, unit in pairwise(words) if unit == "%" and _is_number(word)]
        return min(int(abs(shares[0] - shares[1]) / 5), 3) if len(shares) > 1 else None

    def _cues(self) -> list[int]:
        """The places of the words of direction, less those of thresholds such as "more than 20%"."""
        words = [*self.words, "", ""]
        return [
            at
            for at, kind in enumerate(self.kinds)
            if kind in _SIGNS
            and not (words[at + 1] == "than" and words[at + 2][:1].isdigit())
            and words[at - 1 : at + 1] != ["at", "least"]
            and not (words[at - 1] == "or" and words[at] in _OF_THRESHOLDS)
        ]

    def _remoteness(self, cue: int) -> float:
        """In "a fall in pain and a rise in sleep", the rise is the nearer to pain but has an object of its own."""
        has_own_object = cue > self.place and not {"and", ","}.isdisjoint(self.words[max(self.place, cue - 3) : cue])
        return abs(cue - self.place - 0.5) + 6 * self.depths[cue] + 12 * has_own_object

    def _is_of_a_fall(self) -> bool:
        """In "fell by 12% and 5%", the larger figure is the lower outcome."""
        return any(
            kind == "down" and (_CHANGE.match(word) or (_CHANGED.match(word) and "by" in self.words[at : at + 6]))
            for at, (word, kind) in enumerate(zip(self.words, self.kinds, strict=True))
        )

    def _read_cue(self, at: int) -> tuple[int, str, int]:
        """In "a greater reduction" the noun gives the direction, and in "a smaller reduction" its opposite."""
        sizes = [
            place
            for place in self._cues()
            if self.words[place].endswith(("er", "more", "less")) and self.kinds[place] in ("up", "down")
        ]
        for change in self._cues():
            noun, verb = _CHANGE.match(self.words[change]), _CHANGED.match(self.words[change])
            for size in sizes:
                is_said_of_it = change < self.place < size and not _IS.isdisjoint(self.words[size - 4 : size])
                together = noun and (is_said_of_it or 0 < change - size <= 3)
                adverb = verb and 0 < size - change <= 8 and self.words[size] in ("more", "less", "greater")
                if at in (change, size) and (together or adverb):
                    kind = str(self.kinds[change])
                    return size, kind, _SIGNS[kind] * _SIGNS[str(self.kinds[size])]
        falls_short = self.words[at].endswith("ing") and "worse" in self.kinds[:at]  # "less effective in reducing"
        return at, str(self.kinds[at]), _SIGNS[str(self.kinds[at])] * (-1 if falls_short else 1)

    def _subject(self, cue: int) -> tuple[int, str]:
        """1 if the clause speaks of the intervention and -1 if of the comparator, with how that is known."""
        words = self.words
        named = [at for at, word in enumerate(words) if word in _SIDES and not self.depths[at]]
        markers = [at for at, word in enumerate(words) if word in _AGAINST and words[at + 1 : at + 2] != ["risk"]]
        for marker in sorted(markers, key=lambda at: (self.depths[at], words[at] != "than")):
            reach = 1 if self.depths[marker] else 3 if words[marker] in ("vs", "over", "against") else 8
            for at in range(marker + 1, min(marker + reach + 1, len(words))):
                if (words[at] in _SIDES and not named) if self.depths[marker] else at in named:
                    # "A plus B lowered it compared with B" may have both groups marked alike.
                    is_alike = len(named) > 1 and named[0] < marker and len({words[place] for place in named}) == 1
                    return (1, "assumed") if is_alike else (-_SIDES[words[at]], "against")
        opens_with_intervention = INTERVENTION in self.sentence[: len(self.sentence) // 3]
        if opens_with_intervention and COMPARATOR in words[cue:] and INTERVENTION not in words[cue:]:
            return 1, "first"
        # "7% with A and 8% with B, a reduction of an eighth" is said of the treatment, whichever is named last.
        if len({words[at] for at in named}) == 2 and named[-1] < cue and "," in words[named[-1] : cue]:
            return 1, "assumed"
        if named:
            nearest = min(named, key=lambda at: abs(at - cue) - 5 * (words[at + 1 : at + 2] in (["group"], ["arm"])))
            return _SIDES[words[nearest]], "nearest"
        return next(((_SIDES[word], "sentence") for word in self.sentence if word in _SIDES), (1, "assumed"))

    def _figures(self) -> tuple[float, str]:
        """1 if the first pair of like figures from the outcome on is higher for the intervention, -1 if lower."""
        words = [*self.words, ""]
        figures = [
            at
            for at, word in enumerate(words)
            if _is_number(word) and (words[at - 1] not in _NOT_A_GROUPS_FIGURE or words[at - 2] == "compared")
        ]
        for start in (self.place, 0):
            after = [at for at in figures if at >= start][:_MOST_FIGURES]
            pairs = [
                (first, second)
                for first in after
                for second in after
                if first < second and self.depths[first] == self.depths[second]
            ]
            ways = {
                "percent": [pair for pair in pairs if words[pair[0] + 1] == words[pair[1] + 1] == "%"],
                "versus": [pair for pair in pairs if "vs" in words[pair[1] - 2 : pair[1]] and pair[1] - pair[0] <= 14],
                "same unit": [
                    pair for pair in pairs if words[pair[0] + 1] == words[pair[1] + 1] not in (",", ")", "and")
                ],
            }
            for how, found in ways.items():
                if found:
                    first, second = (
                        -float(words[at]) if words[at - 1] == MINUS else float(words[at]) for at in found[0]
                    )
                    return ((first > second) - (first < second)) * self._first_group(), how
        return 0.0, "none"

    def _first_group(self) -> float:
        """Figures come in the order of the groups, except after an opening "compared with"."""
        named = [_SIDES[word] for word in self.words if word in _SIDES]
        named = named or [_SIDES[word] for word in self.sentence if word in _SIDES]
        if not named:
            return 0.7
        first = next(at for at, word in enumerate(self.sentence) if word in _SIDES)
        return named[0] if _AGAINST.isdisjoint(self.sentence[:first][-4:]) else -_SIDES[self.sentence[first]]

    def _ratio(self) -> float:
        words = self.words[self.place :]
        for at, word in enumerate(words):
            if word in _RATIOS or (word == "or" and words[at - 1] in "(;,"):
                for following in words[at + 1 : at + 6]:
                    if _is_number(following) and "." in following and 0 < float(following) < 20:
                        return (float(following) > 1) - (float(following) < 1)
        return 0.0


def _kinds(words: Sequence[str]) -> list[str | None]:
    """In "more effective" and "less effective", the first word says nothing of an amount."""
    kinds = [kind_of(word) for word in words]
    for at, word in enumerate(words[:-1]):
        if word in ("more", "less") and kinds[at + 1] == "better":
            kinds[at : at + 2] = None, "better" if word == "more" else "worse"
    return kinds


def _polarity(outcome: str) -> int:
    """1 if more of it is good, -1 if bad. A long wait is good for a relapse, and bad for a recovery."""
    awaited = _TIME_TO.search(outcome)
    return -_POLARITY_SIGNS[outcome_polarity(awaited[1])] if awaited else _POLARITY_SIGNS[outcome_polarity(outcome)]


def _without_exceptions(sentence: Sequence[str]) -> Sequence[str]:
    """The sentence "A, but not B, reduced pain" is one claim, about A."""
    for at in range(len(sentence) - 2):
        if list(sentence[at : at + 2]) == ["but", "not"] and sentence[at + 2] in _SIDES:
            return [*sentence[:at], "compared", *sentence[at + 2 :]]
    return sentence


def _starts_clause(sentence: Sequence[str], at: int, clause: Sequence[str]) -> bool:
    word, following = sentence[at], " ".join(sentence[at + 1 : at + 2])
    if word == "but" and following in ("was", "were"):  # "was modest, but was higher than" goes on with its subject
        return any(map(kind_of, clause))
    if (word, following) == ("with", "no"):  # ", with no side effects"; but not ", with no difference between them"
        return sentence[at - 1] == "," and not any(later.startswith("differ") for later in sentence[at : at + 5])
    return word in _BREAKS or _joins_claims(sentence, at)


def _joins_claims(sentence: Sequence[str], at: int) -> bool:
    """Whether this is the "and" of "reduced pain and improved sleep", or of "(P < 0.05), and the rate was"."""
    if sentence[at] != "and" or not any(kind_of(word) in _SIGNS for word in sentence[:at]):
        return False
    return any(
        kind_of(word) in (*_SIGNS, "not") for word in sentence[at + 1 : at + (12 if sentence[at - 1] == "," else 3)]
    )


def _depths(words: Sequence[str]) -> list[int]:
    """How many brackets each word is inside."""
    return list(accumulate(words, lambda depth, word: max(0, depth + (word == "(") - (word == ")")), initial=0))[1:]


def _is_number(word: str) -> bool:
    return word.replace(".", "", 1).isdecimal()
