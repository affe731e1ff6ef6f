"""Find "long form (LF)" definitions, after Schwartz and Hearst (Pacific Symposium on Biocomputing, 2003)."""

import re

_SHORT_FORM = re.compile(r"[(\[]([^\W_][\w/+&.-]{1,11})(?:[)\]]|[;,:] |(?= group\b| arm\b))")
_CLAUSE_BREAK = re.compile(r"[.;:] |[()\[\]\n]")
_FUNCTION_WORDS = frozenset("a an and as at by for in of or the to was with".split())


def find_abbreviations(text: str) -> dict[str, str]:
    """Map each short form to the words that first define it."""
    found: dict[str, str] = {}
    for match in _SHORT_FORM.finditer(text):
        short = match[1]
        if short in found or short.islower() or not any(map(str.isalpha, short)):
            continue
        clause = _CLAUSE_BREAK.split(text[max(0, match.start() - 150) : match.start()])[-1]
        window = " ".join(clause.split()[-min(len(short) + 5, 2 * len(short)) :])
        if long := _long_form(short, window):
            found[short] = long
    return found


def _long_form(short: str, window: str) -> str | None:
    letters = [letter for letter in short.lower() if letter.isalnum()]
    at = len(window)
    for position in reversed(range(len(letters))):
        at -= 1
        while at >= 0 and (window[at].lower() != letters[position] or (position == 0 and not _starts_word(window, at))):
            at -= 1
        if at < 0:
            return None
    long = window[window.rfind(" ", 0, at) + 1 :].rstrip(",")
    return long if len(long) > len(short) + 1 and short not in long.split() else None


def _starts_word(window: str, at: int) -> bool:
    return not window[at - 1 : at].isalnum() and window[at:].partition(" ")[0].lower() not in _FUNCTION_WORDS
