import pytest

from acres_db.article import Article, Section
from acres_db.text.abbreviations import find_abbreviations
from acres_db.text.document import Document
from acres_db.text.sentences import split_sentences
from acres_db.text.tokens import MOST_TOKENS, Tokens, words_of


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Twenty-three of 1,234", ["23", "of", "1234"]),
        ("one hundred and five", ["105"]),
        ("Thirteen hundred thirty-four", ["1334"]),
        ("12·5% or 12,5%", ["12.5", "%", "or", "12.5", "%"]),
        ("10\u2009584 women", ["10584", "women"]),
        ("at week 12 345 women", ["at", "week", "12", "345", "women"]),
        ("10,20 and 30", ["10", ",", "20", "and", "30"]),
        ("P2Y12 versus tender", ["p2y12", "vs", "tender"]),
        ("95% CI 0.5–0.9; p=3×10^-5", ["<interval>", ";", "<p-low>"]),
        ("P > 0.05, p = NS", ["<p-high>", ",", "<p-high>"]),
    ],
)
def test_numbers_and_statistics_are_one_token(text, words):
    assert words_of(text) == words


def test_sentences_keep_their_headings_and_offsets():
    abstract = "METHODS: H. pylori was treated (A vs. B). RESULTS: Cure was 80% (P<0. 05).\nCONCLUSIONS: It works."
    sentences = split_sentences(abstract)
    assert [(sentence.heading, sentence.text) for sentence in sentences] == [
        ("METHODS", "H. pylori was treated (A vs. B)."),
        ("RESULTS", "Cure was 80% (P<0. 05)."),
        ("CONCLUSIONS", "It works."),
    ]
    assert all(abstract[sentence.start : sentence.end] == sentence.text for sentence in sentences)


def test_abbreviations():
    text = "We counted major adverse cardiac events (MACE) in the usual care (UC; n=20) group (Table 1)."
    assert find_abbreviations(text) == {"MACE": "major adverse cardiac events", "UC": "usual care"}


def test_spans_quote_the_original_signs():
    tokens = Tokens(Document(Article("A title", (Section("RESULTS", "It was 12·5%."),))))
    span = tokens.span(*[tokens.words.index("12.5")] * 2)
    assert (span.text, span.start, span.in_title) == ("12·5", 16, False)
    assert tokens.span(1, 1).in_title


def test_a_very_long_abstract_is_read_only_to_the_limit():
    tokens = Tokens(Document(Article("", (Section(None, "Nausea occurred in 5 patients. " * 2000),))))
    assert MOST_TOKENS - 6 < len(tokens) <= MOST_TOKENS
