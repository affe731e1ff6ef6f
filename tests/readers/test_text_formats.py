import pytest
from input_samples import ABSTRACT, nbib_record, read_content, ris_record, text_record

from acres_db.article import Link, Section
from acres_db.etl.readers import Rejected
from acres_db.etl.readers.authors import split_authors


def test_nbib_fields(tmp_path):
    more = (
        "DP  - 2001 Mar\nLR  - 20200203\nAU  - Ames A\nCN  - The ZOR\n      Group\nTA  - J Test\n"
        "MH  - *Stroke/therapy\n"
        "PT  - Randomized Controlled Trial\nSI  - ClinicalTrials.gov/NCT01234567\nSI  - GENBANK/AB1\nLID - e5 [pii]\n"
        "LID - 10.1000/ABC [doi]\nRIN - J Test. 2003;3:1. doi: 10.1000/r. PMID: \n      9\n"
    )
    abstract = "METHODS: We gave \n      20 mg. MAIN RESULTS: Fewer died (95% CI: 1 to 2)."
    [article] = read_content(tmp_path, nbib_record(7, abstract=abstract, more=more), "named.ris")
    assert article.sections == (
        Section("METHODS", "We gave 20 mg."),
        Section("MAIN RESULTS", "Fewer died (95% CI: 1 to 2)."),
    )
    assert (article.pmid, article.doi, article.year, article.revised) == (7, "10.1000/abc", 2001, "2020-02-03")
    assert (article.authors, article.mesh) == (("Ames A", "The ZOR Group"), ("Stroke",))
    assert (article.registry_ids, article.links) == (("NCT01234567",), (Link("RetractionIn", 9),))


@pytest.mark.parametrize("gap", ["\n", "\n\n", "\r\r\n", "\r"])
def test_nbib_records_are_told_apart_however_spaced(tmp_path, gap):
    text = (nbib_record(1) + nbib_record(2)).replace("\n\n", "\n").replace("\n", gap)
    assert [(article.pmid, article.abstract) for article in read_content(tmp_path, text)] == [
        (1, ABSTRACT),
        (2, ABSTRACT),
    ]


def test_nbib_record_without_a_pmid_does_not_join_its_neighbour(tmp_path):
    text = nbib_record(1) + nbib_record(2, abstract="Other.").replace("PMID- 2\n", "") + nbib_record(3)
    first, rejected, third = read_content(tmp_path, text)
    assert (first.abstract, third.pmid) == (ABSTRACT, 3)
    assert (rejected.place, rejected.reason) == ("record 2 at line 7", "it has no PMID")


@pytest.mark.parametrize(
    ("tags", "pmid"),
    [
        ("C3  -  PUBMED 123,EMBASE 456", 123),
        ("DB  - Embase\nC5  - 123\nAN  - 456", 123),
        ("DB  - Scopus\nC2  - 123", 123),
        ("DB  - Ovid MEDLINE(R)\nID  - 123\nT1  - Title", 123),
        ("L2  - http://ovidsp.example/ovidweb.cgi?T=JS&D=medp&NEWS=N&AN=123", 123),
        ("DP  - NLM\nAN  - 123\nID  - 456", 123),
        ("N1  - Cited twice\nPMID: 123", 123),
        ("UR  - https://pubmed.ncbi.nlm.nih.gov/123/", 123),
        ("ID  - 12345678\nAN  - 12345678", None),
        ("C3  -  EMBASE 12345678", None),
        ("DB  - Medline\nAN  - 456\nUR  - https://www.embase.com/search?id=L456", None),
        ("L2  - http://ovidsp.example/ovidweb.cgi?T=JS&D=emed&NEWS=N&AN=456", None),
        ("N1  - Comment in: J Test. 2001;1:2. PMID: 456", None),
    ],
)
def test_ris_pmid_is_taken_only_from_where_it_is_sure(tmp_path, tags, pmid):
    assert read_content(tmp_path, ris_record(more=f"{tags}\n"))[0].pmid == pmid


def test_ris_dialects(tmp_path):
    text = (
        "1.\nTY  - JOUR\nDB  - Ovid MEDLINE(R)\nT1  - Ovid\nA1  - Ames, Al Bo\nY1  - 2001//\n"
        "N1  - Retraction in (RIN)\n"
        "N2  - METHODS: We gave 10<sup>9</sup> cells., RESULTS: Fewer\nMI - 3 in all. Copyright © 2001 Us.\n"
        "PT  - Clinical Trial, Phase III, Journal Article\nKW  - *Stroke/th [Therapy]\n"
        "DO  - https://dx.doi.org/10.1000/A\n"
        "ER  -\n\nLink to the record\n2.\nTY - JOUR\nTI - RETRACTED: No end mark\n"
        "TY  - JOUR\nER  -\n"
    )
    ovid, loose, empty = read_content(tmp_path, text)
    assert ovid.abstract == "METHODS: We gave 10^9 cells.\nRESULTS: Fewer MI - 3 in all."
    assert (ovid.authors, ovid.year, ovid.doi, ovid.mesh) == (("Ames AB",), 2001, "10.1000/a", ("Stroke",))
    assert ovid.publication_types == ("Clinical Trial, Phase III", "Journal Article")
    assert ovid.copyright == "Copyright © 2001 Us."
    assert ovid.retracted and loose.retracted
    assert isinstance(empty, Rejected)


@pytest.mark.parametrize(
    "names",
    [
        "Ames AB, van Dyk É.",
        "Ames A.B., van Dyk É.",
        "Ames, A.B.; van Dyk, É.",
        "Ames, Al Bo and van Dyk, Émile",
        "A B Ames; É van Dyk",
    ],
)
def test_authors_are_written_as_in_pubmed(names):
    assert split_authors(names) == ("Ames AB", "van Dyk É")


def test_abstract_text(tmp_path):
    text = text_record(
        7,
        "A trial of \nzorvastatin.\n\n[Article in German]",
        "METHODS: We gave \n20 mg.\nRESULTS: Fewer died.\n\nPublisher: Es starben weniger.\n\n© 2001 Us.",
        before="Retraction in\n    J Test. 2003;3:1.\n\nComment in\n    J Test. 2002;2:1.\n\n",
    )
    [article] = read_content(tmp_path, text)
    assert (article.title, article.authors) == ("A trial of zorvastatin.", ("Ames A", "van Dyk BC"))
    assert (article.abstract, article.copyright) == ("METHODS: We gave 20 mg.\nRESULTS: Fewer died.", "© 2001 Us.")
    assert (article.journal, article.year, article.volume, article.pages) == ("J Test", 2001, "12", "45-9")
    assert (article.pmid, article.doi, article.retracted) == (7, "10.1000/t7", True)


@pytest.mark.parametrize("after", ["", "\n\nConflict of interest statement: None.\n\n1. We were paid."])
@pytest.mark.parametrize("run_on", [False, True])
def test_abstract_text_records_are_told_apart(tmp_path, after, run_on):
    records = [text_record(pmid, number=pmid, after=after) for pmid in (1, 2, 3)]
    articles = read_content(tmp_path, "".join(record.rstrip() if run_on else record for record in records))
    assert [(article.pmid, article.abstract) for article in articles] == [(pmid, ABSTRACT) for pmid in (1, 2, 3)]


def test_abstract_text_of_a_book(tmp_path):
    book = f"2. Statins.\n\nAmes A.\n\nIn: Notes [Internet]. Town: Press; 2020.\n\n{ABSTRACT}\n\nPMID: 2\n"
    article = read_content(tmp_path, text_record(1) + book)[1]
    assert (article.title, article.authors, article.year, article.abstract) == ("Statins.", ("Ames A",), 2020, ABSTRACT)


@pytest.mark.parametrize(
    "text", ["11\n22\n33", "PMID\n11.0\n\n22.0\n33.0\n", "11, 22; 33", "# mine\nPMID: 11\nPMID:22 33"]
)
def test_pmid_lists(tmp_path, text):
    assert [article.pmid for article in read_content(tmp_path, text)] == [11, 22, 33]


@pytest.mark.parametrize(
    ("text", "title", "abstract"),
    [
        (ABSTRACT, "", ABSTRACT),
        (ABSTRACT.replace(" to ", "\nto "), "", ABSTRACT),
        (f"A trial\n\n{ABSTRACT}\n", "A trial", ABSTRACT),
        (f"A trial\n{ABSTRACT}\n", "A trial", ABSTRACT),
        (f"Title: A trial\nAbstract: {ABSTRACT}", "A trial", ABSTRACT),
        (f"A trial.\n\nAbstract\n\nResults\n\n{ABSTRACT}", "A trial.", f"RESULTS: {ABSTRACT}"),
        (f"METHODS: A trial.\n\nRESULTS: {ABSTRACT}", "", f"METHODS: A trial.\nRESULTS: {ABSTRACT}"),
        (f"We ran a trial.\n\n{ABSTRACT}", "", f"We ran a trial.\n{ABSTRACT}"),
    ],
)
def test_plain_text(tmp_path, text, title, abstract):
    [article] = read_content(tmp_path, text)
    assert (article.title, article.abstract, article.format) == (title, abstract, "plain-text")


@pytest.mark.parametrize("one", [f"METHODS: A trial. RESULTS: {ABSTRACT}\n", f"{ABSTRACT}\nPMID: 1\n"])
def test_several_abstracts_in_one_text_are_not_read_as_one(tmp_path, one):
    [rejected] = read_content(tmp_path, one + "\n" + one.replace("1", "2"))
    assert "more than one abstract" in rejected.reason
