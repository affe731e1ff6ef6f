"""Cut PubMed XML into records and parse each by itself.

One malformed record then costs only itself, and the parser never sees a DOCTYPE, so no DTD or entity can be loaded.
"""

import re
from collections.abc import Iterator
from typing import IO, Any

from lxml import etree

from acres_db.etl.readers import limits
from acres_db.etl.readers.fields import TOO_LARGE, require_utf8
from acres_db.etl.readers.records import BadFile, BadRecord

RECORD_TAGS = "PubmedArticle|PubmedBookArticle|MedlineCitation|BookDocument|DeleteCitation|DeleteDocument"
SET_TAGS = "PubmedArticleSet|PubmedBookArticleSet|MedlineCitationSet|BookDocumentSet"

_LANDMARK = re.compile(rf"<(?:({RECORD_TAGS})[\s>]|(/?)(?:{SET_TAGS})(?:\s[^<>]*)?(?<!/)>|(!--)|/({RECORD_TAGS})>)")
_CHUNK_CHARACTERS = 1 << 16
_LONGEST_TAG = 1000
# Often most of a record, and not kept. Cutting them out costs less than parsing them.
_UNUSED = [(f"<{tag}>", f"</{tag}>") for tag in ("ReferenceList", "History", "ChemicalList", "InvestigatorList")]
_WRAPPER = b'<r xmlns:mml="http://www.w3.org/1998/Math/MathML" xmlns:xlink="http://www.w3.org/1999/xlink">%b</r>'


def split_records(stream: IO[str]) -> Iterator[str]:
    """The text of each record. One that lacks its start or end tag is passed on, to fail when it is parsed."""
    buffer, at, set_is_open = "", 0, False
    while True:
        landmark = _LANDMARK.search(buffer, at)
        if landmark is None:
            keep = max(at, len(buffer) - _LONGEST_TAG)
        elif landmark[1] or landmark[3]:
            keep = landmark.start()
            if (end := _end_of(buffer, landmark)) > 0:
                if landmark[1]:
                    yield buffer[keep:end]
                at = end
                continue
        else:
            if landmark[4] is None:
                set_is_open = not landmark[2]
            elif buffer[at : landmark.start()].strip():
                yield buffer[at : landmark.end()]
            at = landmark.end()
            continue
        buffer, at = buffer[keep:], 0
        if len(buffer) > limits.RECORD_CHARACTERS:
            raise BadFile(f"a record stops the reading: {TOO_LARGE}")
        more = stream.read(max(_CHUNK_CHARACTERS, len(buffer) // 2))
        if not more:
            if landmark or set_is_open:
                raise BadFile("it is truncated: the XML stops before its closing tag; download or copy it again")
            return
        buffer += more


def _end_of(buffer: str, opening: re.Match[str]) -> int:
    """Where a record or comment ends, or 0 if that is not yet in the buffer."""
    if opening[3]:
        end = buffer.find("-->", opening.end())
        return end + 3 if end >= 0 else 0
    name, at = opening[1], opening.end()
    while (at := buffer.find(name, at)) >= 0:
        after = at + len(name)
        if buffer[at - 2 : at] == "</" and buffer[after : after + 1] == ">":
            return after + 1
        if buffer[at - 1] == "<" and buffer[after : after + 1] in (">", " ", "\n"):
            return at - 1
        if buffer[at - 2 : at] == "</" and buffer[after : after + 4] == "Set>":
            return at - 2
        at = after
    return 0


def new_parser() -> Any:
    return etree.XMLParser(
        resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True, collect_ids=False
    )


def parse_record(text: str, parser: Any) -> Any:
    try:
        return etree.fromstring(_WRAPPER % require_utf8(_without_unused(text)), parser)[0]
    except etree.XMLSyntaxError as error:
        if "depth" in error.msg:
            raise BadRecord(f"its XML is nested deeper than the limit of {limits.XML_DEPTH} levels") from None
        cause = re.sub(r",? (?:line \d+|column \d+|try XML_PARSE_HUGE)", "", error.msg).strip()
        raise BadRecord(f"its XML is malformed ({cause})") from None


def _without_unused(text: str) -> str:
    after = text.find("</Article>")
    for opening, closing in _UNUSED if after > 0 else ():
        if (start := text.find(opening, after)) > 0 and (end := text.rfind(closing, start)) > 0:
            text = text[:start] + text[end + len(closing) :]
    return text
