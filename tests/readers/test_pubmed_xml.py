import pytest
from input_samples import read_content, write, xml_record, xml_set

from acres_db.article import Article, Link, Section
from acres_db.errors import AcresError
from acres_db.etl.readers import Deletion, Rejected, read

FULL = xml_record(
    7,
    "A trial of <i>zorvastatin</i>",
    '<AbstractText Label="METHODS">We gave <b>20</b>\n  mg.</AbstractText>'
    '<AbstractText Label="UNLABELLED">See NCT01234567.</AbstractText><CopyrightInformation>© Us</CopyrightInformation>',
    version=2,
    article="""<Journal><JournalIssue><Volume>3</Volume><Issue>4</Issue>
        <PubDate><MedlineDate>1998 Dec-1999 Jan</MedlineDate></PubDate></JournalIssue><Title>J Test</Title></Journal>
        <Pagination><MedlinePgn>5-9</MedlinePgn></Pagination>
        <AuthorList><Author><LastName>Ames</LastName><ForeName>Al</ForeName><Initials>A</Initials></Author>
        <Author><CollectiveName>The ZOR Group</CollectiveName></Author></AuthorList>
        <DataBankList><DataBank><DataBankName>ISRCTN</DataBankName><AccessionNumberList>
        <AccessionNumber>ISRCTN11111111</AccessionNumber></AccessionNumberList></DataBank>
        <DataBank><DataBankName>GENBANK</DataBankName><AccessionNumberList><AccessionNumber>AB1</AccessionNumber>
        </AccessionNumberList></DataBank></DataBankList>
        <PublicationTypeList><PublicationType>Randomized Controlled Trial</PublicationType></PublicationTypeList>""",
    citation="""<DateRevised><Year>2020</Year><Month>02</Month><Day>03</Day></DateRevised>
        <CommentsCorrectionsList><CommentsCorrections RefType="Cites"><PMID>8</PMID></CommentsCorrections>
        <CommentsCorrections RefType="RetractionIn"><PMID>9</PMID></CommentsCorrections></CommentsCorrectionsList>
        <MeshHeadingList><MeshHeading><DescriptorName>Stroke</DescriptorName><QualifierName>therapy</QualifierName>
        </MeshHeading></MeshHeadingList>""",
    data='<PubmedData><ArticleIdList><ArticleId IdType="doi">10.1000/ABC</ArticleId></ArticleIdList></PubmedData>',
)


def test_every_field_is_kept(tmp_path):
    assert read_content(tmp_path, xml_set(FULL)) == [
        Article(
            title="A trial of zorvastatin",
            sections=(Section("METHODS", "We gave 20 mg."), Section(None, "See NCT01234567.")),
            pmid=7,
            version=2,
            doi="10.1000/abc",
            authors=("Ames A", "The ZOR Group"),
            journal="J Test",
            year=1998,
            publication_types=("Randomized Controlled Trial",),
            mesh=("Stroke",),
            registry_ids=("ISRCTN11111111", "NCT01234567"),
            links=(Link("RetractionIn", 9),),
            copyright="© Us",
            volume="3",
            issue="4",
            pages="5-9",
            revised="2020-02-03",
        )
    ]


def math(markup):
    return "<mml:math>" + markup.replace("<", "<mml:").replace("<mml:/", "</mml:") + "</mml:math>"


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("4 × 10<sup>9</sup>/L", "4 × 10^9/L"),
        ("P = 3 × 10<sup>-8</sup>", "P = 3 × 10^-8"),
        ("10<sup>−</sup><sup>3</sup>", "10^−3"),
        ("10 <sup>6</sup> cells", "10^6 cells"),
        ("<i>10</i><sup><i>5</i></sup>", "10^5"),
        ("10&lt;sup&gt;9&lt;/sup&gt;", "10^9"),
        ("in 45<sup>12</sup> and 3.<sup>4</sup>", "in 45^12 and 3.^4"),
        ("2<sup>1</sup>/<sub>2</sub> years", "2 1/2 years"),
        ("log<sub>10</sub>5", "log10 5"),
        ("101<sub>2</sub>", "101_2"),
        ("30 kg/m<sup>2</sup>, HbA<sub>1c</sub>, 5<sup>th</sup>, CD4<sup>+</sup>", "30 kg/m2, HbA1c, 5th, CD4+"),
        ("10⁹ in Sjo\u0308gren", "10⁹ in Sjögren"),
        ("P=0<sup>.</sup>05", "P=0.05"),
        ("a&lt;b and c&gt;d, P &amp;lt; .05, R&amp;D", "a<b and c>d, P < .05, R&D"),
        ("10\u2009584\xa0patients, P\u2009=\u20090.1", "10\u2009584 patients, P = 0.1"),
        (math("<msup>\n <mn>10</mn>\n <mrow><mo>-</mo><mn>4</mn></mrow></msup>"), "10^-4"),
        (math("<mn>2</mn><mfrac><mn>1</mn><mn>3</mn></mfrac>"), "2 1/3"),
        (math("<mfrac><mn>1</mn><mrow><mi>n</mi><mo>+</mo><mn>1</mn></mrow></mfrac>"), "1/(n+1)"),
        (math("<msqrt><mn>2</mn></msqrt><mn>5</mn>"), "√2 5"),
        (math("<msubsup><mi>χ</mi><mn>1</mn><mn>2</mn></msubsup>"), "χ1^2"),
        (math("<semantics><mn>5</mn><annotation>5</annotation></semantics>"), "5"),
    ],
)
def test_markup_keeps_the_meaning_of_numbers(tmp_path, markup, text):
    [article] = read_content(tmp_path, xml_set(xml_record(1, abstract=markup)))
    assert article.abstract == text


def test_a_cited_papers_doi_is_not_taken(tmp_path):
    cited = '<Reference><ArticleIdList><ArticleId IdType="doi">10.1000/cited</ArticleId></ArticleIdList></Reference>'
    record = xml_record(1, data=f"<PubmedData><ReferenceList>{cited}</ReferenceList></PubmedData>")
    assert read_content(tmp_path, xml_set(record))[0].doi is None


def test_books_the_old_layout_and_deletions(tmp_path):
    book = (
        "<PubmedBookArticle><BookDocument><PMID>1</PMID><Book><BookTitle>Statins</BookTitle>"
        "<PubDate><Year>2010</Year></PubDate></Book><PublicationType>Review</PublicationType>"
        "<Abstract><AbstractText>Text.</AbstractText></Abstract></BookDocument></PubmedBookArticle>"
    )
    old = xml_record(2).replace("<PubmedArticle>", "").replace("</PubmedArticle>", "")
    deletions = '<DeleteCitation><PMID Version="1">3</PMID><PMID Version="2">4</PMID></DeleteCitation>'
    joined = xml_set(book) + f"<MedlineCitationSet>{old}<!-- {xml_record(5)} -->{deletions}</MedlineCitationSet>"
    first, second, *rest = read_content(tmp_path, joined)
    assert (first.title, first.year, first.publication_types, first.abstract) == ("Statins", 2010, ("Review",), "Text.")
    assert second.pmid == 2
    assert rest == [Deletion(3, 1), Deletion(4, 2)]


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (xml_record(2, "Salt & water"), "malformed"),
        (xml_record(2, "<i>Open"), "malformed"),
        (xml_record(2, "Bell \x07"), "malformed"),
        (xml_record(2).replace("</PubmedArticle>", ""), "malformed"),
        (xml_record(2)[:120], "malformed"),
        (xml_record("x"), "'x' is not a PMID"),
        (xml_record(2, "\udcff"), "not UTF-8"),
        (xml_record(2, "<i>" * 300 + "</i>" * 300), "deeper than the limit of 256"),
        (xml_record(2, abstract="word " * 30_000), "the limit is 100,000"),
    ],
    ids=range(9),
)
def test_a_bad_record_costs_only_itself(tmp_path, bad, reason):
    content = xml_set(xml_record(1), bad, xml_record(3)).encode(errors="surrogateescape")
    first, rejected, third = read_content(tmp_path, content)
    assert (first.pmid, third.pmid) == (1, 3)
    assert rejected.place.startswith("record 2")
    assert reason in rejected.reason


@pytest.mark.parametrize("lost", [19, 60])
def test_truncation_is_an_error_after_the_whole_records(tmp_path, lost):
    records = read(write(tmp_path, xml_set(xml_record(1), xml_record(2))[:-lost]))
    assert next(records).pmid == 1
    with pytest.raises(AcresError, match="truncated"):
        list(records)


def test_entities_and_dtds_are_never_loaded(tmp_path):
    outside = write(tmp_path, "outside", "outside.txt")
    dtd = write(tmp_path, '<!ENTITY fromdtd "outside">', "set.dtd")
    doctype = (
        f'<!DOCTYPE PubmedArticleSet SYSTEM "{dtd.as_uri()}" '
        f'[<!ENTITY file SYSTEM "{outside.as_uri()}"><!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]>'
    )
    records = [xml_record(pmid, f"&{name};") for pmid, name in enumerate(["file", "fromdtd", "b", "amp"], 1)]
    *refused, plain = read_content(tmp_path, xml_set(*records, doctype=doctype))
    assert [type(record) for record in refused] == [Rejected] * 3
    assert plain.title == "&"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "ISO-8859-1"])
def test_encodings(tmp_path, encoding):
    text = xml_set(xml_record(1, "Café ± 0·5"))
    if encoding.startswith("ISO"):
        text = text.replace("?>", f' encoding="{encoding}"?>')
    assert read_content(tmp_path, text.encode(encoding))[0].title == "Café ± 0·5"


def test_a_registry_id_in_the_title(tmp_path):
    (article,) = read_content(tmp_path, xml_set(FULL.replace("A trial of", "[ISRCTN22222222] A trial of")))
    assert "ISRCTN22222222" in article.registry_ids
