import io

import openpyxl
import pytest
from input_samples import read_content
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

from acres_db.errors import AcresError

CLEAN = 'PMID,Title,Abstract,Year\n123,Café trial,"Of 20, 10·5% ""died"".",1999\n456,Second,None died.,2004\n'
EXPECTED = [(123, "Café trial", 'Of 20, 10·5% "died".', 1999), (456, "Second", "None died.", 2004)]


def brief(records):
    return [(record.pmid, record.title, record.abstract, record.year) for record in records]


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.rstrip(),
        "sep=;\n" + CLEAN.replace(",", ";").replace("20;", "20,").replace("123", "123,0"),
        CLEAN.replace(",", "\t").replace("20\t", "20,"),
        CLEAN.replace("PMID,Title,Abstract,Year", "pubmed_id, ARTICLE TITLE ,Abstract Note,Publication Year"),
        'Abstract,\n"Search of 1 May,,,\n\n' + CLEAN.replace("\n456", "\n,,,\n\n456"),
        CLEAN.replace("123", "123.0").replace("1999", "1999.0").replace("456", "4.56E+02"),
        CLEAN.replace("Of 20, ", "Of 20,\n"),
        CLEAN.replace("\n456", "\nPMID,Title,Abstract,Year\n456"),
    ],
    ids=range(14),
)
def test_a_table_as_people_save_it(tmp_path, content):
    assert brief(read_content(tmp_path, content)) == EXPECTED


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("7,Third,Of 20, 5 died,2001", "5 cells under 4 headings"),
        ('7,Third,"Never closed,2001', "quotation mark"),
        ("1.05E+07,Third,Text,2001", "rounded its PMID"),
        ("12.5,Third,Text,2001", "not a PMID"),
        (",Total: 2,,", "nothing but"),
        (",Total,,4001", "row of totals"),
    ],
)
def test_a_bad_row_costs_only_itself(tmp_path, row, reason):
    rejected, *rest = read_content(tmp_path, CLEAN.replace("Year\n", f"Year\n{row}\n"))
    assert brief(rest) == EXPECTED
    assert rejected.place == "line 2"
    assert reason in rejected.reason


def test_tsv_with_bare_quotes(tmp_path):
    [article] = read_content(tmp_path, 'title\tabstract\n"Real world" use\tIt is 5" long.\n')
    assert (article.title, article.abstract) == ('"Real world" use', 'It is 5" long.')


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name,text\nA,B\n", "looks like a table, but no row near its top names an abstract column"),
        ("title,year\nA film,1999\n", "looks like a table"),
        ("title,abstract,Abstract\nA,B,C\n", "more than one column headed 'abstract'"),
        (CLEAN + '7,Third,"Cut sho', "truncated"),
        (CLEAN + "7,Third,Cut sho", "truncated"),
        (workbook(Data=[["name"], ["A"]]), "no row near its top"),
        (workbook(Data=[["title", "abstract"]])[:-200], "not a whole .xlsx workbook"),
    ],
    ids=range(7),
)
def test_a_table_that_cannot_be_read_says_why(tmp_path, content, message):
    with pytest.raises(AcresError, match=message):
        read_content(tmp_path, content)


def test_every_sheet_with_a_header_is_read(tmp_path):
    header = ["PMID", "Title", "Abstract", "Year"]
    content = workbook(
        Notes=[["Read me"]], One=[["My review"], [], header, (123.0, *EXPECTED[0][1:])], Two=[header, [], EXPECTED[1]]
    )
    assert brief(read_content(tmp_path, content)) == EXPECTED


def test_a_raised_digit_in_a_cell_is_an_exponent(tmp_path):
    cell = CellRichText("We gave 10", TextBlock(InlineFont(vertAlign="superscript"), "9"), " cells.")
    [article] = read_content(tmp_path, workbook(Data=[["Title", "Abstract"], ["A", cell]]))
    assert article.abstract == "We gave 10^9 cells."
