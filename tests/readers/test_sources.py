import gzip
import io
import pickle
import zipfile

import pytest
from input_samples import ABSTRACT, nbib_record, read_content, ris_record, text_record, write, xml_record, xml_set

from acres_db.errors import AcresError
from acres_db.etl.readers import Rejected, find_sources, limits, read, read_source

TWO_RECORDS = {
    "pubmed-xml": xml_set(xml_record(1), xml_record(2)),
    "nbib": nbib_record(1) + nbib_record(2),
    "ris": ris_record() * 2,
    "abstract-text": text_record(1) + text_record(2, number=2),
    "csv": f'title,abstract\nA,"{ABSTRACT}"\nB,"{ABSTRACT}"\n',
}


@pytest.mark.parametrize("name", ["wrong.ris", "wrong.xml.gz"])
@pytest.mark.parametrize("format", TWO_RECORDS)
def test_the_content_tells_the_format(tmp_path, format, name):
    [source], _ = find_sources([write(tmp_path, TWO_RECORDS[format], name)])
    steps = []
    articles = list(read_source(pickle.loads(pickle.dumps(source)), steps.append))
    assert (source.format, [article.abstract for article in articles]) == (format, [ABSTRACT] * 2)
    assert sum(steps) == source.size


@pytest.mark.parametrize("format", TWO_RECORDS)
def test_half_an_abstract_is_never_passed_on(tmp_path, format):
    text = TWO_RECORDS[format]
    path = write(tmp_path, text[: text.rindex("Death")])
    with pytest.raises(AcresError, match="records.txt after record 1: it is truncated"):
        list(read(path))
    whole, rejected = read(tmp_path)
    assert whole.abstract == ABSTRACT
    assert "truncated" in rejected.reason


def test_truncated_gzip_gives_the_records_before_the_cut(tmp_path):
    packed = gzip.compress(xml_set(*map(xml_record, range(1, 2001))).encode())
    write(tmp_path, packed[: len(packed) // 2])
    *articles, rejected = read(tmp_path)
    assert 800 < len(articles) < 1050
    assert "gzip data is truncated" in rejected.reason


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "it is empty"),
        ("\ufeff \n", "it is empty"),
        (gzip.compress(b""), "it is empty"),
        (b"\x1f\x8b not gzip at all", "gzip data is damaged"),
        (b"%PDF-1.7", "PDF"),
        (b"\x89PNG" + bytes(range(256)), "not a text file"),
        ("<html><body>Too many requests</body></html>", "web page"),
        ('{"title": "A trial", "abstract": "Patients in the trial were treated as they all had been before."}', "not"),
        (f"# Notes\n\n{ABSTRACT}", "not PubMed XML"),
        ("Remember to buy milk and eggs on the way home from the office today, and ring Sam.", "not PubMed XML"),
    ],
    ids=range(10),
)
def test_a_foreign_file_is_an_error_if_named_and_skipped_in_a_folder(tmp_path, content, message):
    path = write(tmp_path, content)
    with pytest.raises(AcresError, match=f"records.txt: .*{message}"):
        find_sources([path])
    sources, [skipped] = find_sources([tmp_path])
    assert (sources, skipped.file) == ([], str(path))


def test_a_missing_file(tmp_path):
    with pytest.raises(AcresError, match="no such file"):
        find_sources([tmp_path / "absent.xml"])


def test_a_folder_is_walked_in_the_order_of_its_numbers(tmp_path):
    (tmp_path / "updates").mkdir()
    for pmid, name in enumerate(["n9.xml", "n10.xml.gz", "updates/n11.xml"], 1):
        write(tmp_path, xml_set(xml_record(pmid)), name)
    (tmp_path / "updates" / "loop").symlink_to(tmp_path)
    write(tmp_path, ABSTRACT, "README.txt")
    write(tmp_path, "pmid\tfile\n8\tn9.xml\n", "index.tsv")
    write(tmp_path, xml_set(xml_record(9)), ".hidden.xml")
    assert [article.pmid for article in read(tmp_path)] == [1, 2, 3]
    assert len(find_sources([tmp_path])[1]) == 3
    assert [article.pmid for article in read(tmp_path / "index.tsv")] == [8]


def test_standard_input(acres):
    assert "1 read, 1 stored" in acres("ingest", "-", input=ABSTRACT).stdout


@pytest.mark.parametrize("format", TWO_RECORDS)
def test_a_decompression_bomb_is_refused(tmp_path, monkeypatch, format):
    monkeypatch.setattr(limits, "COMPRESSION_GRACE_BYTES", 1_000_000)
    with pytest.raises(AcresError, match="more than 500 times its size"):
        read_content(tmp_path, TWO_RECORDS[format] + " " * 5_000_000, "bomb.gz")


def test_a_workbook_bomb_is_refused(tmp_path):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", " " * 21_000_000)
    with pytest.raises(AcresError, match="more than 500 times its size"):
        read_content(tmp_path, content.getvalue())


@pytest.mark.parametrize("format", ["pubmed-xml", "nbib", "ris", "abstract-text"])
def test_an_oversized_record_is_refused(tmp_path, monkeypatch, format):
    monkeypatch.setattr(limits, "RECORD_CHARACTERS", 10_000)
    write(tmp_path, TWO_RECORDS[format].replace("Death", "      word\n" * 20_000, 1))
    first = next(read(tmp_path))
    assert isinstance(first, Rejected)
    assert "characters for a record" in first.reason


def test_baseline_and_update_files_apply_in_order(acres, tmp_path):
    def deletion(pmid, version):
        return f'<DeleteCitation><PMID Version="{version}">{pmid}</PMID></DeleteCitation>'

    (folder := tmp_path / "nlm").mkdir()
    files = {
        8: [xml_record(pmid, "First") for pmid in (1, 2, 3, 4)],
        9: [xml_record(1, "Revised"), xml_record(2, "Version 2", version=2), deletion(3, 1)],
        10: [xml_record(1, "Revised again"), xml_record(2, "Version 1 revised"), deletion(2, 1), deletion(4, 1)],
        11: [xml_record(4, "Restored")],
    }
    for number, records in files.items():
        write(folder, xml_set(*records), f"pubmed26n{number}.xml.gz")
    acres("ingest", folder)
    result = acres("query", "SELECT pmid, title FROM articles ORDER BY 1", "--format", "csv")
    assert result.stdout.splitlines()[1:] == ["1,Revised again", "2,Version 2", "4,Restored"]
