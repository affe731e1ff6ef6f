"""The short name of a trial, by which its reports can be linked."""

import re

from acres_db.text.document import Document
from acres_db.vocabulary.concepts import longest_term
from acres_db.vocabulary.spelling import words

_PART = r"[A-Z][A-Za-z]?[A-Z0-9][A-Za-z0-9]*"
_FIRST = rf"(?:\d?{_PART}|\d[A-Z]|[A-Z](?=-[A-Z]))"
_NAME = rf"{_FIRST}(?:[-‐‑–][A-Za-z0-9]+|\+| (?:[IV]{{1,4}}|\d{{1,3}}[A-Z]?|[A-Z]{{2,}})\b(?![-%.,]\w)){{0,5}}"
_STUDY = r"(?:[Tt]rial|[Ss]tudy|[Pp]rogram(?:me)?|[Pp]roject)"
_KIND = (
    r"(?:(?i:randomi[sz]ed|controlled|clinical|pilot|phase \w+|cluster|multicent\w+|prospective|double-blind)[ ,-]+)*"
)
_SURE = [
    re.compile(
        rf"(?:[Tt]rial|[Ss]tudy|(?:Trial|Study) (?:of|in|on|with|for) [\w -]{{3,70}})(?: [IV\d]+)? ?[(\[]({_NAME})[)\]]"
    ),
    re.compile(rf"[(\[]({_NAME})[)\]] {_KIND}(?:{_STUDY}|[Ii]nvestigators)\b"),
    re.compile(rf"\b[Tt]he {_KIND}({_NAME}) (?:\([^()]*\) )?{_KIND}(?:{_STUDY}|[Ii]nvestigators)\b"),
    re.compile(rf"(?<![\w-])({_NAME}) (?:Study Group|Investigators|Trial Group|Collaborative Group|Research Group)"),
]
_IN_TITLE = [
    re.compile(rf"(?:^|: )({_NAME})(?:: |, an? | ?(?:--|[–—]) ?an? )"),
    re.compile(rf"[(\[]({_NAME})[)\]](?::| -) (?:[Aa]n? |\w+ (?:results|analysis)|[\d-]+\w+ )"),
    re.compile(rf"(?:[(\[:] ?|(?:from|of|in) )({_NAME}) {_KIND}{_STUDY}\b"),
    re.compile(
        rf"(?:[Rr]esults|[Ff]indings|[Ii]nsights|[Aa]nalys[ie]s|[Ee]xperience|[Dd]ata) (?:from|in) ({_NAME})(?:[.:,]|$)"
    ),
]
_IN_TEXT = re.compile(rf"^({_NAME})(?: \([^()]*\))? (?:was|is) an? [^.]{{0,140}}(?:trial|study)\b")
_NOT_A_NAME = re.compile(
    r"(?:RETRACTED.*|WITHDRAWN|"
    r"C?-?RCTs?|(?:E-)?ETDRS|NCEP|CRT|ITT|PROBE|CONSORT|NIH|NCI|NIMH|NHLBI|WHO|FDA|MRC|VA|USA?|UK|EU|PK|PD|OLE"
    r"|EORTC|ECOG|SWOG|RTOG|CALGB"
    r"|GOG|NSABP|MRI|PET|CT|EEG|ECG|DNA|HIV|AIDS|I{1,3}|IV|PHASE.*|(?:NCT|ISRCTN|ACTRN|UMIN|CTRI|IRCT|NTR)[- ]?\d.*)"
)
_ROMAN = {"1": "I", "2": "II", "3": "III", "4": "IV", "5": "V"}


def find_acronym(document: Document) -> str | None:
    """Upper case, with hyphens between its parts and a small final number in Roman: "CIBIS 2" gives "CIBIS-II"."""
    for pattern in (*_SURE, *_IN_TITLE):
        for found in pattern.finditer(document.title):
            if _is_name(found[1], document):
                return _tidy(found[1])
    for author in document.article.authors:  # "SOLVD Investigators"
        if (
            author.endswith(("Investigators", "Group", "Committees"))
            and (group := _SURE[-1].match(author.removeprefix("The ")))
            and _is_name(group[1], document)
        ):
            return _tidy(group[1])
    names = {
        _tidy(found[1])
        for sentence in document.sentences
        if any(word in sentence.text for word in ("rial", "tudy", "nvestigators"))
        and not sentence.text[1:].islower()
        and not re.search(r"\b(?:previous|earlier|recent|prior)", sentence.text)
        for pattern in (*_SURE, _IN_TEXT)
        for found in pattern.finditer(sentence.text)
        if _is_name(found[1], document)
    }
    # An abstract that names several trials does not say which is its own.
    return names.pop() if len(names) == 1 else None


def _is_name(name: str, document: Document) -> bool:
    if _NOT_A_NAME.fullmatch(name) or (len(name) < 3 and name.isalpha()):
        return False
    # A term of the field is used again and again, and a trial's name is not.
    if document.abstract.count(name) > 3 and not re.search(
        rf"{re.escape(name)}\)? (?:{_STUDY}|was an?)\b", document.abstract
    ):
        return False
    if document.title.isupper() and name in document.title:
        return f"({name})" in document.title
    # "COPD" and "NSAID" are terms, but "CURE" may be a trial.
    length, term = longest_term(words(name), 0, exact=True)
    return term is None or length < len(words(name)) or (term.kind == "outcome" and term.name.upper() == name)


def _tidy(name: str) -> str:
    parts = re.split(r"[-‐‑– ]", name.upper())
    return "-".join([*parts[:-1], _ROMAN.get(parts[-1], parts[-1])])
