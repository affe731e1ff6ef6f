import csv
import json

import pytest
from builders import result, trial
from openpyxl import load_workbook
from site_helpers import SCRIPT, decide, load

import acres_db
from acres_db.etl.database import open_database
from acres_db.etl.demonstration import TRIALS


@pytest.fixture
def sheet(sample_db, acres, tmp_path):
    path = tmp_path / "review.xlsx"
    assert acres("review", "export", path).exit_code == 0
    return path


def edit(path, changes):
    """`changes` maps a row number to its new cells."""
    book = load_workbook(path)
    results = book["Results"]
    columns = {cell.value: cell.column for cell in results[1]}
    for row, cells in changes.items():
        for name, value in cells.items():
            cell = results.cell(row, columns[name])
            cell.value, cell.number_format = value if isinstance(value, tuple) else (value, "General")
    book.save(path)


def stored(acres, sql="SELECT pmid, action FROM corrections ORDER BY pmid, action"):
    return [tuple(row.values()) for row in json.loads(acres("query", sql, "--format", "json").stdout)]


@pytest.mark.parametrize("name", ["review.xlsx", "review.csv"])
def test_an_untouched_sheet_changes_nothing(sample_db, acres, tmp_path, name):
    acres("review", "export", tmp_path / name)
    assert "nothing new" in acres("review", "import", tmp_path / name).stderr
    assert stored(acres) == []


def test_each_kind_of_decision_is_imported_once(sheet, acres):
    added = {"pmid": 4, "sentence": "Follow-up lasted 2 years.", "outcome": "bleeding", "polarity": "bad"}
    added |= {"treatment": "aspirin", "comparator": "placebo", "treatment_percent": 4, "comparator_percent": 2}
    edit(sheet, {2: {"treatment_events": 100}, 4: {"action": "Confirm"}, 5: {"action": "reject"}, 20: added})
    for expected in ("Corrections stored: 4", "nothing new"):
        assert expected in acres("review", "import", sheet, "--reviewer", "Ann").stderr
        assert stored(acres) == [(1, "edit"), (2, "confirm"), (3, "reject"), (4, "add")]
    assert stored(acres, "SELECT nnt, nnh FROM comparisons WHERE review IN ('edit', 'add') ORDER BY pmid") == [
        (11, None),
        (None, 50),
    ]
    assert stored(acres, "SELECT pmid, nnt FROM findings WHERE recommendation = 1 AND pmid = 1 AND nnt > 0") == [
        (1, 11)
    ]


def test_a_percentage_typed_in_excel_is_not_read_as_a_fraction(sheet, acres):
    edit(sheet, {4: {"treatment_events": None, "treatment_percent": (0.12, "0%")}})
    acres("review", "import", sheet)
    assert stored(acres, "SELECT treatment_risk FROM comparisons WHERE pmid = 2") == [(0.12,)]


def test_one_bad_row_stops_the_whole_sheet_and_is_named(sheet, acres):
    edit(sheet, {2: {"action": "confirm"}, 4: {"treatment_events": "many"}, 5: {"action": "delete"}})
    reply = acres("review", "import", sheet)
    assert reply.exit_code == 1
    assert "row 4: Treatment events must be a whole number" in reply.stderr and "row 5: The action" in reply.stderr
    assert stored(acres) == []


def test_a_copied_row_without_its_action_does_not_replace_the_original(sheet, acres):
    header, first = (cells for cells in load_workbook(sheet)["Results"].iter_rows(max_row=2, values_only=True))
    edit(sheet, {20: dict(zip(header, first, strict=True)) | {"outcome": "sudden death"}})
    assert "row 20: Another row has the same key" in acres("review", "import", sheet).stderr
    assert stored(acres) == []


def test_characters_lost_in_a_windows_code_page_are_not_edits(db, acres, tmp_path):
    load(db, trial(1, result("grade ≥3 rash")))
    path = tmp_path / "review.csv"
    acres("review", "export", path)
    path.write_bytes(path.read_text(encoding="utf-8-sig").encode("cp1252", errors="replace"))
    assert "nothing new" in acres("review", "import", path).stderr


def test_an_old_sheet_leaves_a_later_correction_alone(sheet, sample_db, acres):
    with open_database(sample_db, write=True) as connection:
        decide(connection, "edit", 1, treatment_events=100)
    edit(sheet, {4: {"action": "confirm"}})
    assert acres("review", "import", sheet).exit_code == 0
    assert stored(acres, "SELECT treatment_events FROM comparisons WHERE pmid = 1 AND nnt > 0") == [(100,)]
    edit(sheet, {2: {"action": "confirm"}})
    assert "row 2: This result has changed since" in acres("review", "import", sheet).stderr


def test_csv_as_a_european_excel_saves_it(sample_db, acres, tmp_path):
    path = tmp_path / "review.csv"
    acres("review", "export", path, "--pmid", 1)
    header, death, dizziness = csv.reader(path.read_text(encoding="utf-8-sig").splitlines())
    death[header.index("treatment_percent")], death[header.index("comparator_percent")] = "11,8", "17,3"
    dizziness[header.index("outcome")] = "étourdissement"
    with path.open("w", encoding="cp1252", newline="") as file:
        csv.writer(file, delimiter=";").writerows(
            [["Checked by Ann"], [], map(str.upper, header), death, [], dizziness]
        )
    assert acres("review", "import", path).exit_code == 0
    assert stored(acres, "SELECT outcome FROM corrections") == [("étourdissement",)]


def test_a_sheets_edit_outlasts_the_real_extractor_and_a_revised_abstract(acres, tmp_path):
    record, path = tmp_path / "cibis.nbib", tmp_path / "review.xlsx"
    text = TRIALS.read_text(encoding="utf-8").partition("\n\n")[0]
    record.write_text(text, encoding="utf-8")
    acres("ingest", record)
    acres("review", "export", path)
    edit(path, {2: {"treatment_events": 100}})
    acres("review", "import", path)
    deaths = "SELECT treatment_events, nnt, abstract_changed FROM comparisons WHERE comparator_events = 228"
    for command in (("ingest", record), ("reextract", "--all")):
        assert acres(*command).exit_code == 0
        assert stored(acres, deaths) == [(100, 11, False)]
    record.write_text(text.replace("METHODS:", "AIM: To save lives. METHODS:").replace("156 pat", "157 pat"), "utf-8")
    acres("ingest", record)
    assert stored(acres, deaths) == [(100, 11, True)]


def test_text_in_a_sheet_is_never_a_formula(sheet):
    cells = [cell for row in load_workbook(sheet)["Results"] for cell in row]
    assert f"=1+1 {SCRIPT}" in [cell.value for cell in cells]
    assert "f" not in {cell.data_type for cell in cells}


def test_filters_choose_what_is_exported(sample_db, tmp_path):
    def count(**filters):
        return acres_db.export_review(tmp_path / "a.csv", overwrite=True, db=sample_db, **filters)

    assert [count(), count(treatment="beta-blockers"), count(untrusted=True), count(flagged=True)] == [11, 4, 1, 0]
    assert acres_db.import_review(tmp_path / "a.csv", db=sample_db).empty


def test_a_sheet_is_not_overwritten(sheet, acres):
    before = sheet.read_bytes()
    assert "--overwrite" in acres("review", "export", sheet).stderr
    assert sheet.read_bytes() == before


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"", "not a review sheet"), (b"PK\x03\x04 cut short", "not a whole"), (b"action,key\n,\n", "lost its column")],
)
def test_other_files_are_refused(acres, tmp_path, content, message):
    (tmp_path / "other.xlsx").write_bytes(content)
    reply = acres("review", "import", tmp_path / "other.xlsx")
    assert reply.exit_code == 1 and message in reply.stderr
