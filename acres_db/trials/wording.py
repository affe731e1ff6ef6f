"""Names as readers should see them."""

import re

from acres_db.text.document import Document
from acres_db.text.tokens import Tokens
from acres_db.trials.mentions import Extent
from acres_db.trials.reading import trim

_WORD = re.compile(r"(?<![\w(\[])[\w/+-]*\w(?![\w)\]])")


def whole_words(tokens: Tokens, first: int, last: int) -> Extent | None:
    """Widen a span that cuts "non-fatal" or "pain-free" in two, and close or drop a bracket that it leaves open."""
    words, sentence = tokens.words, tokens.sentence_range(first)
    while first - 2 in sentence and words[first - 1] == "-" and words[first - 2] == "non":
        first -= 2
    while (
        last + 2 in sentence
        and words[last + 1] == "-"
        and tokens.starts[last + 2] - tokens.ends[last] == 1
        and words[last + 2].isalpha()
    ):
        last += 2
    if not (extent := trim(tokens, first, last)):
        return None
    opened = []
    for at in range(extent[0], extent[1] + 1):
        if words[at] == "(":
            opened.append(at)
        elif words[at] == ")" and opened:
            opened.pop()
    if not opened:
        return extent
    closing = [at for at in range(extent[1], min(extent[1] + 8, sentence.stop)) if words[at] == ")"]
    if closing and not any(word in ("%", "vs") for word in words[opened[0] : closing[0]]):
        return extent[0], closing[0]
    return trim(tokens, extent[0], opened[0] - 1)


def spell_out(name: str, document: Document, keep_short: bool = False) -> str:
    """Write "MACE" as "major adverse cardiac events", and with `keep_short` put "(MACE)" after it."""
    name = " ".join(name.split())

    def spelled(word: re.Match[str]) -> str:
        long = long_form(word[0], document)
        if not long or long.lower() in name.lower():
            return word[0]
        return f"{long} ({word[0]})" if keep_short else long

    return _WORD.sub(spelled, name)


def long_form(short: str, document: Document) -> str | None:
    known = document.abbreviations
    return known.get(short) or known.get(short.removesuffix("s")) or known.get(f"{short}s")
