import json

import pytest
from builders import result, store, trial
from lxml import etree, html

import acres_db
from acres_db.cli.output import text_table
from acres_db.etl.database import open_database
from acres_db.etl.rows import Table

TITLE = "<script>alert(1)</script> & malaria\x1b[2J"


@pytest.fixture(autouse=True)
def _trial(db):
    harm = result("vomiting", (20, 51), (5, 52), confidence=0.899)
    with open_database(db, write=True) as connection:
        store(
            connection,
            trial(
                7,
                result("death", (6, 51), (10, 52)),
                harm,
                treatment="artemether",
                comparator="quinine",
                sizes=(51, 52),
                title=TITLE,
                doi="10.1000/x",
                publication_types=("Retracted Publication",),
            ),
        )


def test_text(acres):
    text = " ".join(acres("show", 7).stdout.split())
    assert "death (2 years; primary outcome) Treatment artemether: 6/51 (11.8%)" in text
    assert "Better artemether, over quinine (not significant) ARR 7.47% (95% CI -6.89 to 21.60)" in text
    assert "NNT 14 (NNT 5 to ∞ to NNH 15)" in text
    assert "Better quinine, over artemether (significant)" in text
    assert "Confidence 0.89, not trusted" in text
    assert "RETRACTED" in text
    assert "\x1b" not in text


def test_json_and_the_api(acres, db):
    summary = json.loads(acres("show", "10.1000/X", "--format", "json").stdout)
    assert [(row["better"], row["nnt"], row["nnh"]) for row in summary["comparisons"]] == [
        ("artemether", 14, None),
        ("quinine", None, 4),
    ]
    frame = acres_db.show(7, db=db)
    assert list(frame["outcome"]) == ["death", "vomiting"]
    assert [group["size"] for group in frame.attrs["groups"]] == [51, 52]


def test_html_keeps_markup_as_text(acres):
    page = html.fromstring(acres("show", 7, "--format", "html").stdout)
    assert not page.xpath("//script")
    assert page.findtext(".//h1").startswith("<script>")
    assert page.xpath("//section[@class='doubtful']/h2/text()") == ["vomiting (2 years)"]


def test_xml(acres):
    study = etree.fromstring(acres("show", 7, "--format", "xml").stdout.encode())
    assert [child.tag for child in study] == ["Created", "Name", "Title", "AbstractLink", "Subjects", "Outcomes"]
    names = {group.get("Id"): group.findtext("Name") for group in study.iterfind("Subjects/Group")}
    benefit, harm = study.iterfind(".//Statistic")
    assert study.xpath("Outcomes/Outcome[1]/Endpoint/Group/Bad/text()") == ["6", "10"]
    assert (names[benefit.get("Better")], benefit.findtext("NumberNeeded[@Type='NNT']/Value")) == ("artemether", "14")
    assert benefit.find("NumberNeeded/Interval").attrib == {"lower": "5", "upper": "INF"}
    assert (names[harm.get("Better")], harm.findtext("NumberNeeded[@Type='NNH']/Value")) == ("quinine", "4")
    assert float(harm.find("AbsoluteRisk[@Type='ARI']/Interval").get("lower")) > 0


def test_an_unknown_article(acres):
    ran = acres("show", 8)
    assert ran.exit_code == 1
    assert "no article 8" in ran.stderr


@pytest.mark.parametrize("width", [24, 40, 200])
def test_a_table_fits_the_terminal_and_loses_no_word(width):
    words = "death from any cause or admission to hospital"
    lines = "\n".join(text_table(Table(["nnt", "outcome", "comparator"], [[9, words, "placebo"]]), width)).splitlines()
    assert max(map(len, lines)) <= width
    assert set(words.split()) <= set(" ".join(lines).split())
