"""Whatever a file holds, the result is records or one AcresError, and no abstract stops an ingest."""

import csv
import gzip
import io
import re
import unicodedata
from xml.sax.saxutils import escape

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from input_samples import ABSTRACT, nbib_record, read_content, ris_record, text_record, xml_record, xml_set

from acres_db.article import Article
from acres_db.errors import AcresError
from acres_db.etl.ingest import ingest_records
from acres_db.etl.readers.fields import split_sections
from acres_db.etl.readers.markup import plain_text

seeded = settings(derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))

FILES = [
    xml_set(xml_record(1, "10<sup>9</sup>"), xml_record(2), "<DeleteCitation><PMID>3</PMID></DeleteCitation>"),
    nbib_record(1, more="RIN - J Test. PMID: 9\nLR  - 20200101\n") + nbib_record(2),
    ris_record(more="AU  - Ames, Al\nDB  - Embase\nC5  - 5\n") * 2,
    text_record(1) + text_record(2, number=2),
    f'pmid,title,abstract,authors\n1,A,"{ABSTRACT}",Ames A\n2,B,C,"Dyk, B"\n',
    "PMID\n11\n22\n",
    f"A trial\n\nResults\n{ABSTRACT}\nPMID: 1\n",
]
SYNTAX = [
    "\n",
    "\n\n",
    '"',
    ",",
    "<",
    "&#0;",
    "&#xD800;",
    "<!--",
    "</PubmedArticle>",
    "ER  - \n",
    "PMID: 4\n",
    "²",
    "\0",
]
TRIAL_WORDS = re.split(
    " ",
    "patients were randomly assigned to placebo or aspirin group death occurred in of the and versus vs. with "
    "% ( ) [ ] , ; . / = < ± - n P CI HR RR 95% RESULTS: respectively hazard ratio months twenty none "
    f"0 1 12 100 250 0.5 0·05 1,000 0/0 7/3 150% -4 1e999 {'9' * 25} ½ ٣ ² "
    "\n \u2009 İ ß \U0001f600 10<sup>9</sup>",
)
SENTENCES = [
    "We randomly assigned {} patients to aspirin (n = {}) or placebo (n = {}).",
    "Death occurred in {} of {} patients ({}%) given aspirin and in {} of {} ({}%) given placebo (P = {}).",
    "At {} months, stroke was rarer with aspirin ({}% vs. {}%; hazard ratio, {}; 95% CI, {} to {}).",
]
NUMBERS = st.sampled_from(
    ["0", "1", "12", "50", "100", "101", "0.0", "0.5", ".", "1,2,3", "9" * 12, "9" * 400, "٣", "²"]
)

words = st.lists(st.sampled_from(TRIAL_WORDS), max_size=80).map(" ".join)
numbered = st.lists(NUMBERS, min_size=16, max_size=16).map(lambda numbers: " ".join(SENTENCES).format(*numbers))
printable = st.text(st.characters(categories=["L", "N", "P", "S"], exclude_characters="<&"), min_size=1, max_size=12)


@pytest.mark.parametrize("file", FILES, ids=range(len(FILES)))
@settings(seeded, max_examples=150)
@given(data=st.data())
def test_a_damaged_file_gives_records_or_a_message(tmp_path, file, data):
    content = gzip.compress(file.encode(), mtime=0) if data.draw(st.integers(0, 9)) == 9 else file.encode()
    for _ in range(data.draw(st.integers(1, 3))):
        start = data.draw(st.integers(0, len(content)))
        end = start + data.draw(st.sampled_from([0, 1, 7, 40, len(content)]))
        insert = data.draw(st.binary(max_size=4) | st.sampled_from(SYNTAX).map(str.encode))
        content = content[:start] + insert + content[end:]
    try:
        records = read_content(tmp_path, content)
    except AcresError:
        return
    for record in records:
        repr(record).encode()
        if isinstance(record, Article):
            texts = [record.title, *record.authors, *(section.text for section in record.sections)]
            assert not re.search("[\x00-\x1f\ud800-\udfff]", "".join(texts))


@settings(seeded, max_examples=100)
@given(st.lists(printable, min_size=1, max_size=20))
def test_every_format_gives_the_same_text(tmp_path, pieces):
    text = unicodedata.normalize("NFC", f"It was {' '.join(pieces)} in all")
    csv.writer(table := io.StringIO()).writerows([["title", "abstract"], ["A", text]])
    files = [
        xml_set(xml_record(1, abstract=escape(text))),
        nbib_record(1, abstract=text),
        ris_record(abstract=text),
        text_record(1, abstract=text),
        table.getvalue(),
    ]
    for file in files:
        [article] = read_content(tmp_path, file)
        assert f"{article.abstract}{article.copyright or ''}".replace(" ", "") == text.replace(" ", "")


@seeded
@given(st.lists(st.tuples(st.sampled_from(["sup", "sub"]), st.integers(0, 999), st.integers(0, 999)), min_size=1))
def test_scripts_never_join_numbers(pieces):
    markup = "1" + "".join(f"<{tag}>{inner}</{tag}>{after}" for tag, inner, after in pieces)
    assert re.findall(r"\d+", plain_text(markup)) == re.findall(r"\d+", markup)


@settings(seeded, max_examples=12)
@given(st.lists(st.tuples(words | st.text(), words | numbered | st.text()), min_size=25, max_size=25))
def test_no_abstract_stops_an_ingest_or_its_extraction(connection, texts):
    articles = [
        Article(plain_text(title), split_sections([text]), pmid, publication_types=("Randomized Controlled Trial",))
        for pmid, (title, text) in enumerate(texts, 1)
    ]
    tally = ingest_records(connection, articles, workers=1)
    assert (tally.read, tally.rejected, tally.not_analysed) == (25, [], [])
    risks = connection.execute("SELECT treatment_risk, comparator_risk FROM comparisons").fetchall()
    assert all(risk is None or 0 <= risk <= 1 for pair in risks for risk in pair)
