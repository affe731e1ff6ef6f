"""Whether an outcome is the one that the abstract calls primary."""

import re

from acres_db.text.tokens import Tokens, words_of
from acres_db.trials.row_words import is_generic
from acres_db.trials.wording import spell_out

_PRIMARY = re.compile(
    r"\b(?:(?:co-?)?primary|main|principal)(?: [\w-]+){0,3} (?:end[ -]?points?|outcomes?|variables?|parameters?"
    r"|objectives?|measures?)",
    re.I,
)
_OTHERS = re.compile(r"secondary|\bother (?:outcome|end)|;|\d ?% (?:vs|versus|and|in|of|with)", re.I)
_COMPOSITE = re.compile(r"composite|combined|combination of", re.I)
_FUNCTION_WORDS = frozenset("was were is who had with from to and or at by on as time".split())


class PrimaryOutcomes:
    def __init__(self, tokens: Tokens) -> None:
        self._document = tokens.document
        self._clauses: list[tuple[set[str], bool]] = []  # their words, and whether each is a composite
        for sentence in tokens.document.sentences:
            cue = _PRIMARY.search(sentence.text)
            if cue or re.search("(?:MAIN|PRIMARY) (?:OUTCOME|END)", sentence.heading or ""):
                # "Death, the primary end point, ..." names it first.
                start = cue.end() if cue and not re.match(r" ?[),]", sentence.text[cue.end() :]) else 0
                clause = _OTHERS.split(sentence.text[start:])[0]
                if cue or not self._clauses:
                    self._clauses.append((self._stems(clause), bool(_COMPOSITE.search(clause))))

    def includes(self, name: str, chance: float = 0.1) -> bool:
        """`chance` is the network's, for an outcome that has figures."""
        own = self._stems(name)
        named = any(
            len(own & stems) > 0.6 * len(own) and (not composite or len(own & stems) > 0.5 * len(stems))
            for stems, composite in self._clauses
        )
        return bool(self._clauses) and chance > (0.05 if named else 0.7)

    def _stems(self, text: str) -> set[str]:
        words = words_of(spell_out(text, self._document))
        return {w[:5] for w in words if w[0].isalpha() and w not in _FUNCTION_WORDS and not is_generic([w])}
