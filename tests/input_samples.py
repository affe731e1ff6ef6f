"""Made-up records in each format that is read."""

import gzip

from acres_db.etl.readers import read

ABSTRACT = "We randomised 200 patients to zorvastatin or placebo. Death occurred in 10% and in 20% of them."


def xml_record(pmid, title="A trial of zorvastatin", abstract=ABSTRACT, *, version=1, article="", citation="", data=""):
    """`abstract` is markup: a text, or AbstractText elements."""
    if not abstract.startswith("<AbstractText"):
        abstract = f"<AbstractText>{abstract}</AbstractText>"
    return (
        f'<PubmedArticle><MedlineCitation><PMID Version="{version}">{pmid}</PMID><Article>'
        f"<ArticleTitle>{title}</ArticleTitle><Abstract>{abstract}</Abstract>{article}</Article>{citation}"
        f"</MedlineCitation>{data}</PubmedArticle>\n"
    )


def xml_set(*records, doctype=""):
    return f'<?xml version="1.0"?>\n{doctype}<PubmedArticleSet>\n{"".join(records)}</PubmedArticleSet>\n'


def nbib_record(pmid, title="A trial of zorvastatin", abstract=ABSTRACT, more=""):
    return f"PMID- {pmid}\nOWN - NLM\nTI  - {title}\nAB  - {abstract}\n{more}SO  - J Test. 2001;1:1.\n\n"


def ris_record(title="A trial of zorvastatin", abstract=ABSTRACT, more=""):
    return f"TY  - JOUR\nTI  - {title}\nAB  - {abstract}\n{more}ER  - \n\n"


def text_record(pmid, title="A trial of zorvastatin.", abstract=ABSTRACT, number=1, before="", after=""):
    return (
        f"{number}. J Test. 2001 Mar;12(3):45-9. doi: 10.1000/t{pmid}.\n\n{title}\n\nAmes A(1), van Dyk BC(1)(2).\n\n"
        f"Author information:\n(1)Somewhere.\n\n{before}{abstract}\n\nDOI: 10.1000/t{pmid}\n"
        f"PMID: {pmid} [Indexed for MEDLINE]{after}\n\n\n"
    )


def write(folder, content, name="records.txt"):
    content = content.encode() if isinstance(content, str) else content
    path = folder / name
    path.write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
    return path


def read_content(folder, content, name="records.txt"):
    return list(read(write(folder, content, name)))
