"""Exports as users have them. The counts are those of each folder's SOURCE.md."""

import re

import pytest

from acres_db.article import Article
from acres_db.etl.readers import Deletion, read

FOLDERS = ["abstract-text", "baseline-update", "efetch-xml", "nbib", "pubmed-csv", "ris", "screening-csv"]
ROWS_OF_REMARKS = {"cff_abstrackr.csv": 1, "cff_embase.csv": 2}


@pytest.mark.parametrize("folder", FOLDERS)
def test_every_record_is_accounted_for(shared_data, folder):
    folder = shared_data / "inputs" / folder
    listed = re.findall(r"^\| (\S+) \|.*\| (\d+) (?:records|rows)(.*)", (folder / "SOURCE.md").read_text("utf-8"), re.M)
    assert listed
    for name, count, notes in listed:
        records = list(read(folder / name))
        articles = [record for record in records if isinstance(record, Article)]
        deleted = re.search(r"deleted PMIDs (\d+)", notes)
        assert len(articles) == int(count) - ROWS_OF_REMARKS.get(name, 0), name
        assert sum(isinstance(record, Deletion) for record in records) == (int(deleted[1]) if deleted else 0), name
        assert not any("\n" in section.text for article in articles for section in article.sections), name


def test_three_databases_agree_on_their_common_articles(shared_data):
    inputs = shared_data / "inputs"
    pubmed = {article.pmid: article for article in read(inputs / "nbib" / "nmn_review_pubmed.nbib")}
    for name in ("nmn_review_ovid_medline.ris.gz", "nmn_review_central.ris.gz"):
        pairs = [(article, pubmed[article.pmid]) for article in read(inputs / "ris" / name) if article.pmid in pubmed]
        assert len(pairs) > 30
        assert all(ours.doi in (theirs.doi, None) for ours, theirs in pairs)
