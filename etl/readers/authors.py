"""Write authors' names as PubMed does (Surname AB), whichever way an export wrote them."""

import re

_INITIALS = re.compile(r"(?:[^\W\d_a-z][. -]*){1,4}")
_INITIALS_LAST = re.compile(r"(.+?) ((?:[A-ZÀ-Þ][. -]{0,2}){1,4})")
_INITIALS_FIRST = re.compile(r"((?:[A-ZÀ-Þ][. -]{1,2}){1,4})(\w\w.*)")
_LONGEST_NAME = 80


def author_name(name: str) -> str:
    name = name.strip(" ,;")
    if len(name) > _LONGEST_NAME:
        return name
    surname, _, given = (part.strip() for part in name.partition(","))
    if given:
        given = given.partition(",")[0]
        if not _INITIALS.fullmatch(given):
            given = "".join(word[0] for word in re.findall(r"\w+", given))
    elif found := _INITIALS_LAST.fullmatch(name):
        surname, given = found.groups()
    elif found := _INITIALS_FIRST.fullmatch(name):
        given, surname = found.groups()
    return f"{surname} {''.join(filter(str.isupper, given))}".strip()


def split_authors(names: str) -> tuple[str, ...]:
    """A list in one cell, divided by semicolons, by "and" or by commas."""
    if _INITIALS_LAST.fullmatch(names.partition(",")[0][:_LONGEST_NAME]):
        parts = re.split("[,;]", names.rstrip("."))
    elif ";" in names:
        parts = names.split(";")
    else:
        parts = re.split(r" and |(?<=\.), (?!Jr)", names)
    return tuple(filter(None, map(author_name, parts)))
