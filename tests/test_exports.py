"""The commands ask, questions and export, and the files that export writes."""

import csv
import io
import json
import sqlite3

import docx
import lxml.html
import openpyxl
import pytest
from builders import result, store
from lxml import etree
from test_answers import QUESTION, works

import acres_db
from acres_db.answers.forest import forest_svg
from acres_db.etl.database import open_database
from acres_db.etl.questions.exports import FORMATS, render
from acres_db.etl.questions.store import ANSWER_TABLES, load_answer
from acres_db.etl.readers import read

TITLE = "=1+1 <script>alert(1)</script> | *bisoprolol* [in](x) heart failure\x0b"
AUTHOR = "=<b>Ó'Néill&Co AB"


@pytest.fixture
def asked(db, acres):
    with open_database(db, write=True) as connection:
        odd = works(1, title=TITLE, authors=(AUTHOR,), others=[result("bradycardia", (90, 1001), (20, 1001))])
        store(connection, odd, works(2, authors=("Lee KM",), pages="9-13"), works(3, treatment="metoprolol"))
    return json.loads(acres("ask", QUESTION, "--format", "json").stdout)


@pytest.fixture
def export(asked, acres, tmp_path):
    def write(extension):
        path = tmp_path / f"answer.{extension}"
        assert acres("export", asked["question_id"], "--output", path).exit_code == 0
        return path

    return write


def test_json_has_the_interface(asked):
    assert (asked["question_id"], asked["found"], asked["included"], asked["excluded"]) == (1, 3, 3, 0)
    assert sorted(article["pmid"] for article in asked["articles"]) == [1, 2, 3]
    assert all(len(article["summary"]) == 3 for article in asked["articles"])
    advice = asked["recommendations"][0]
    names = ("intervention", "comparator", "outcome", "direction", "verdict", "sor_grade")
    assert [advice[name] for name in names] == [
        "beta-blockers",
        "placebo or usual care",
        "mortality",
        "lower",
        "favoured",
        "A",
    ]
    assert advice["reasons"] and sorted(advice["pmids"]) == [1, 2, 3]


def test_text_leads_with_the_bottom_line(asked, acres):
    text = acres("ask", QUESTION).stdout
    assert text.index("favoured (mortality lower). Grade A.") < text.index("3 of 3 eligible") < text.index("NNH 15")


def test_a_file_of_questions_gives_one_answer_a_line(asked, acres):
    lines = [{"question": QUESTION, "pmids": ["2", 99]}, {"question": "Does digoxin work?"}]
    content = "\ufeff" + "\r\n\r\n".join(map(json.dumps, lines))
    one, other = map(json.loads, acres("ask", "--from", "-", "--format", "json", input=content).stdout.splitlines())
    assert (one["question_id"], one["recommendations"][0]["pmids"]) == (2, [2])
    assert "Not in the database: PMID 99." in one["bottom_line"]
    assert other["recommendations"] == []


@pytest.mark.parametrize("line", ["Do statins work?", "[]", '{"question": "Do statins work?", "pmids": "12"}'])
def test_a_bad_line_is_named_and_nothing_is_saved(acres, line):
    outcome = acres("ask", "--from", "-", input=f'{{"question": "Does aspirin work?"}}\n{line}\n')
    assert outcome.exit_code == 1 and "line 2" in outcome.stderr
    assert json.loads(acres("questions", "--format", "json").stdout) == []


def test_questions_lists_and_deletes(asked, acres, db):
    [listed] = json.loads(acres("questions", "--format", "json").stdout)
    assert (listed["question"], listed["verdict"], listed["sor_grade"]) == (QUESTION, "favoured", "A")
    assert "no question 7" in acres("questions", "--delete", 1, "--delete", 7).stderr
    assert acres("questions", "--delete", 1).exit_code == 0
    with open_database(db) as connection:
        assert not any(connection.execute(f"SELECT * FROM {table}").fetchall() for table in ANSWER_TABLES)


def test_export_refuses_an_unknown_question_or_format(asked, acres, tmp_path):
    assert "no question 9" in acres("export", 9, "--output", tmp_path / "a.csv").stderr
    assert ".docx" in acres("export", 1, "--output", tmp_path / "a.pdf").stderr
    assert not list(tmp_path.glob("a.*"))


def test_csv_has_a_row_for_each_study_and_outcome(export):
    rows = list(csv.DictReader(io.StringIO(export("csv").read_text("utf-8-sig"))))
    rows = {(row["pmid"], row["outcome"]): row for row in rows}
    assert sorted(rows) == [("1", "bradycardia"), ("1", "death"), ("2", "death"), ("3", "death")]
    death = rows["1", "death"]
    assert [death[name] for name in ("treatment_events", "treatment_total", "nnt", "timepoint")] == [
        "103",
        "1001",
        "18",
        "2 years",
    ]
    assert death["study"].startswith("'=") and death["link"] == "https://pubmed.ncbi.nlm.nih.gov/1/"
    assert float(rows["1", "bradycardia"]["arr"]) < 0


def test_xlsx_holds_no_formula(export):
    book = openpyxl.load_workbook(export("xlsx"))
    cells = [cell for sheet in book for row in sheet.rows for cell in row]
    assert {cell.data_type for cell in cells if str(cell.value).startswith("=")} == {"s"}
    assert "Grade A" in book["Answer"]["A2"].value and book["Evidence"].max_row == 5


def test_docx_has_the_bottom_line_plot_and_table(export):
    document = docx.Document(export("docx"))
    assert document.paragraphs[0].text == QUESTION and "Grade A" in document.paragraphs[1].text
    assert len(document.inline_shapes) == 1
    assert any("103/1001" in cell.text for table in document.tables for row in table.rows for cell in row.cells)


def test_html_keeps_markup_as_text(export):
    page = lxml.html.fromstring(export("html").read_bytes())
    assert not page.xpath("//script | //b") and page.xpath("//svg")
    assert "<script>alert(1)</script>" in page.text_content()


def test_markdown_keeps_markup_as_text(export):
    text = export("md").read_text("utf-8")
    assert r"&lt;script&gt;alert(1)&lt;/script&gt; \| \*bisoprolol\* \[in\](x)" in text and "◆" in text


def test_ris_reads_back(export):
    articles = {article.pmid: article for article in read(export("ris"))}
    assert sorted(articles) == [1, 2, 3]
    assert (articles[2].year, articles[2].pages) == (2000, "9-13") and articles[2].authors[0].startswith("Lee")


def test_an_export_does_not_miss_a_later_retraction(export, db):
    with open_database(db, write=True) as connection:
        store(connection, works(2, publication_types=("Retracted Publication",)))
    assert sorted(json.loads(export("json").read_bytes())["recommendations"][0]["pmids"]) == [1, 3]


def test_every_format_is_written_from_sqlite_too(asked, db):
    snapshot = sqlite3.connect(":memory:")
    with open_database(db) as connection:
        for table in ANSWER_TABLES:
            connection.execute(f"FROM {table}").df().to_sql(table, snapshot)
        answer = load_answer(connection, 1)
    assert load_answer(snapshot, 1) == answer
    assert all(render(answer, extension) for extension in FORMATS)
    plot = etree.fromstring(forest_svg(answer.recommendations[0]))
    assert {"103/1001", "Random effects", "Favours treatment"} <= set(plot.itertext())


def test_python_api_mirrors_the_commands(asked, db):
    frame = acres_db.ask(QUESTION, exclude=[3], db=db)
    assert (frame.verdict[0], frame.attrs["question_id"]) == ("favoured", 1)
    assert "Removed from the evidence: PMID 3, excluded by hand" in frame.attrs["changes"]
    assert set(acres_db.export(1, db=db).pmid) == {1, 2}
    assert len(acres_db.questions(db=db)) == 1 and acres_db.questions(delete=[1], db=db).empty
