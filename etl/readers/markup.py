"""Turn inline markup into one line of plain text in which every number keeps its meaning."""

import html
import re
import unicodedata
from typing import Any

# Stand-ins for markup until the characters on both sides of it are known. XML allows none of them in text.
_SUP, _SUB, _END = "\x01", "\x02", "\x03"
_SCRIPT_TAGS = {"sup": _SUP, "sub": _SUB, "inf": _SUB}
_BLOCK_TAGS = {"p", "br", "div", "li", "ul", "ol", "h1", "h2", "h3", "h4", "sec", "title", "DispFormula"}
_STYLE_TAGS = {"i", "b", "u", "em", "strong", "italic", "bold", "span", "sc", "scp"}

_HTML_TAG = re.compile(
    rf"<(/?)(?:jats:)?({'|'.join(sorted({*_SCRIPT_TAGS, *_BLOCK_TAGS, *_STYLE_TAGS}))})"
    r"""(?: [\w:-]+=(?:"[^"<>]*"|'[^'<>]*'))* ?/?>""",
    re.IGNORECASE,
)
_ENTITY = re.compile(r"&(?:amp;)?(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,30});")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1b\x7f\ufeff\ufffe\uffff]")
# Any space but a plain one, except a thin or no-break space between digits, which groups thousands.
_ODD_SPACE = re.compile(r"[^\S ](?:(?<=[^\xa0\u2000-\u200a\u202f])|(?<!\d.)|(?!\d))")
_SPACES = re.compile("  +")
_SPLIT_SCRIPT = re.compile(f"([{_SUP}{_SUB}])([^{_SUP}{_SUB}{_END}]*){_END}\\1")
_FRACTION = re.compile(rf"{_SUP}(\d+){_END}([/⁄]){_SUB}(\d+){_END}")
_SCRIPT_ON_NUMBER = re.compile(
    rf"(?:(?<=\d)|(?<=\d[.,·])){_END}*([{_SUP}{_SUB}]) ?(?=[-−–‐(]+ ?\w|\+?\.?\d|[nkx]{_END})"
    rf"|(?<=10) ({_SUP})(?=[-−–]?\d+{_END}(?![A-Z]))"
)
_BETWEEN_DIGITS = re.compile(rf"(?<=\d)[{_SUP}{_SUB}{_END}]+(?=\d)")
_STAND_INS = re.compile(f"[{_SUP}{_SUB}{_END}]")


def plain_text(text: str) -> str:
    """Text from an export, which may hold HTML tags and entities."""
    return _finish(text if text.isprintable() else _CONTROL.sub("", text))


def element_text(element: Any) -> str:
    """All the text of an XML element, through its inline tags and MathML."""
    if element is None:
        return ""
    return _finish(_inline(element) if len(element) else element.text or "")


def _finish(text: str) -> str:
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]};"), text)
    if "<" in text:
        text = _HTML_TAG.sub(_replace_tag, text)
    if not text.isprintable():
        if _STAND_INS.search(text):
            text = _write_scripts(text)
        text = _ODD_SPACE.sub(" ", text)
    if not text.isascii():
        text = unicodedata.normalize("NFC", text)  # not NFKC, which turns 10⁹ into 109
    return (_SPACES.sub(" ", text) if "  " in text else text).strip()


def _replace_tag(tag: re.Match[str]) -> str:
    name = tag[2].lower()
    if name in _SCRIPT_TAGS:
        return _END if tag[1] else _SCRIPT_TAGS[name]
    return "" if name in _STYLE_TAGS else " "


def _write_scripts(text: str) -> str:
    """10<sup>9</sup> is 10^9. A script that cannot be taken for part of a number needs no mark: m2, HbA1c, 5th."""
    text = _SPLIT_SCRIPT.sub(r"\1\2", text)
    text = _FRACTION.sub(rf"{_END}\1\2\3{_END}", text)
    text = _SCRIPT_ON_NUMBER.sub(lambda script: "_" if script[1] == _SUB else "^", text)
    return _STAND_INS.sub("", _BETWEEN_DIGITS.sub(" ", text))


def _name(element: Any) -> str:
    return element.tag.rpartition("}")[2]


def _inline(element: Any) -> str:
    parts = [element.text or ""]
    for child in element:
        name = _name(child)
        if name == "math":
            parts.append(f"{_END}{_math(child)}{_END}")
        elif name in _SCRIPT_TAGS:
            parts.append(f"{_SCRIPT_TAGS[name]}{_inline(child)}{_END}")
        else:
            parts.append(f" {_inline(child)} " if name in _BLOCK_TAGS else _inline(child))
        parts.append(child.tail or "")
    return "".join(parts)


def _math(element: Any) -> str:
    name = _name(element)
    if name in ("annotation", "annotation-xml", "mphantom"):
        return ""
    if name == "mspace":
        return " "
    if not len(element):
        text = element.text or ""
        return text if name == "mtext" else text.strip()
    parts = [_math(child) for child in element]
    match name, parts:
        case "msup" | "mover", [base, above]:
            return f"{base}{_SUP}{above}{_END}"
        case "msub" | "munder", [base, below]:
            return f"{base}{_SUB}{below}{_END}"
        case "msubsup" | "munderover", [base, below, above]:
            return f"{base}{_SUB}{below}{_END}{_SUP}{above}{_END}"
        case "mfrac", [numerator, denominator]:
            return f"{_END}{_bracketed(numerator)}/{_bracketed(denominator)}{_END}"
        case "mroot", [base, index]:
            return f"{_bracketed(base)}^(1/{index})"
        case "msqrt", _:
            return f"√{_bracketed(''.join(parts))}{_END}"
        case "mfenced", _:
            return element.get("open", "(") + ", ".join(parts) + element.get("close", ")")
        case "mtable" | "mtr" | "mmultiscripts", _:
            return " ".join(parts)
    return "".join(parts)


def _bracketed(term: str) -> str:
    return term if term.replace(".", "").isalnum() else f"({term})"
