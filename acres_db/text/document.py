"""An article with the reading of its text that all extractors share, worked out once and on first use."""

from functools import cached_property

from acres_db.article import Article
from acres_db.text.abbreviations import find_abbreviations
from acres_db.text.sentences import Sentence, split_sentences


class Document:
    def __init__(self, article: Article) -> None:
        self.article = article
        self.title = article.title
        self.abstract = article.abstract

    @cached_property
    def sentences(self) -> tuple[Sentence, ...]:
        return split_sentences(self.abstract)

    @cached_property
    def abbreviations(self) -> dict[str, str]:
        return find_abbreviations(f"{self.abstract}\n{self.title}")
