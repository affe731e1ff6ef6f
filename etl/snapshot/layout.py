"""Which tables a snapshot holds, and how each is keyed, linked, faceted and first shown."""

from dataclasses import dataclass, field

_ARTICLE = {"article_id": "articles"}
_QUESTION = {"question_id": "questions"}
_RESULT = {"result_id": "results"}


@dataclass(frozen=True)
class Layout:
    title: str
    shown: str  # the columns on its page until the reader asks for all
    key: str | None = None
    label: str | None = None  # the column that names a row when another table links to it
    links: dict[str, str] = field(default_factory=dict)  # column -> table
    facets: str = ""
    indexes: tuple[str, ...] = ()
    source: str | None = None  # the DuckDB table or view, if it has another name
    extra: dict[str, tuple[str, str]] = field(default_factory=dict)  # column -> (SQL, description)
    without: str = ""


def _ranking_index(number: str) -> str:
    """Covers every filter of the ranking page, which then never reads the wide rows that it leaves out."""
    return (
        f"(hidden_because, {number}, arr, year, design, orientation, participants, conditions, treatment_agents,"
        f" outcome_name, condition_terms, treatment_terms, outcome_terms) WHERE {number} IS NOT NULL"
    )


_KEYWORDS = """concat_ws('; ',
    acronym, doi, nullif(array_to_string(registry_ids, '; '), ''),
    (SELECT string_agg(DISTINCT name, '; ' ORDER BY name) FROM (
        SELECT article_id, name FROM conditions
        UNION ALL SELECT article_id, unnest(list_prepend(name, drug_classes)) FROM groups
        UNION ALL SELECT article_id, name FROM outcomes
    ) named WHERE named.article_id = articles.article_id))"""
_MENTIONS = """(
    SELECT to_json(list((start_offset, end_offset, kind) ORDER BY start_offset)
        ::STRUCT("start" INTEGER, "end" INTEGER, kind VARCHAR)[])::VARCHAR
    FROM mentions WHERE mentions.article_id = trial_reports.article_id AND NOT in_title)"""

# Left out: terms (FTS5 does its work), sentences and mentions (only offsets, and most of the rows), the
# user's saved searches, and internal tables. ranking_cache must never be read: redaction does not reach it.
TABLES = {
    "comparisons": Layout(
        "Results with NNT",
        "article_id outcome timepoint treatment comparator treatment_risk comparator_risk arr nnt nnh nnt_interval "
        "confidence",
        key="comparison_id",
        links=_ARTICLE | {"study_id": "studies", "correction_id": "corrections"},
        facets="outcome_name treatment_agents trusted significant",
        indexes=(_ranking_index("nnt"), _ranking_index("nnh"), "(pmid)", "(article_id, trusted)", "(review)"),
        source="ranked_comparisons",
    ),
    "articles": Layout(
        "Articles",
        "article_id journal year design participants quality sort_level retracted pmid",
        key="article_id",
        label="title",
        links={"study_id": "studies"},
        facets="design year quality retracted",
        indexes=("(pmid)", "(design, study_id, year, retracted)"),
        extra={"keywords": (_KEYWORDS, "Identifiers, and the names of its conditions, treatments and outcomes.")},
        without="title_key",
    ),
    "studies": Layout(
        "Studies",
        "name design participants first_year reports registry_ids main_article_id",
        key="study_id",
        label="name",
        links={"main_article_id": "articles"},
        facets="design reports",
    ),
    "trial_reports": Layout(
        "Trial reports",
        "article_id conditions randomized follow_up",
        key="article_id",
        links=_ARTICLE,
        extra={"mentions": (_MENTIONS, "Each place where the abstract refers to a group or an outcome.")},
        without="groups_key",
    ),
    "conditions": Layout("Conditions", "article_id name words", "condition_id", "name", _ARTICLE, "name"),
    "groups": Layout(
        "Groups", "article_id words drug_classes role kind size", "group_id", "words", _ARTICLE, "agents role kind"
    ),
    "outcomes": Layout(
        "Outcomes",
        "article_id words polarity orientation is_primary sort_level",
        key="outcome_id",
        label="words",
        links=_ARTICLE,
        facets="name orientation",
    ),
    "reported_effects": Layout(
        "Reported ratios and P values",
        "article_id outcome timepoint subgroup kind value low high p",
        key="effect_id",
        links=_ARTICLE | _RESULT,
        facets="kind",
    ),
    "corrections": Layout(
        "Corrections",
        "article_id action outcome treatment comparator reviewer reviewed_at note abstract_changed",
        key="correction_id",
        label="action",
        facets="action reviewer abstract_changed",
        indexes=("(article_id)",),
    ),
    "ages": Layout("Ages", "article_id kind value unit", links=_ARTICLE, facets="kind unit"),
    "results": Layout(
        "Result sentences",
        "article_id outcome_id timepoint subgroup analysis sentence",
        key="result_id",
        links=_ARTICLE | {"outcome_id": "outcomes"},
        facets="basis analysis",
    ),
    "measurements": Layout(
        "Figures as extracted",
        "article_id result_id group_id events total percent words",
        key="measurement_id",
        links=_ARTICLE | _RESULT | {"group_id": "groups"},
    ),
    "contrasts": Layout(
        "Pairs of groups",
        "article_id result_id first_group_id second_group_id confidence",
        key="contrast_id",
        links=_ARTICLE | _RESULT | {"first_group_id": "groups", "second_group_id": "groups"},
    ),
    "effects": Layout(
        "Statistics as extracted",
        "article_id result_id kind value low high p_relation p_value words",
        key="effect_id",
        links=_ARTICLE | _RESULT,
        facets="kind",
    ),
    "article_links": Layout("Retractions and errata", "article_id kind pmid", links=_ARTICLE, facets="kind"),
    "questions": Layout(
        "Questions", "question_id bottom_line included answered_at", "question_id", "question", facets="question_type"
    ),
    "recommendations": Layout(
        "Recommendations",
        "question_id intervention comparator outcome verdict sor_grade reasons",
        links=_QUESTION,
        facets="verdict sor_grade",
    ),
    "findings": Layout(
        "Evidence tables",
        "question_id label article_id treatment comparator outcome timepoint benefit nnt nnh confidence",
        links=_QUESTION,
        facets="benefit design level",
    ),
    "pooled_results": Layout(
        "Pooled results", "question_id outcome trials eligible risk_ratio low high i_squared", links=_QUESTION
    ),
    "summary_sentences": Layout("Summaries", "question_id article_id position sentence", links=_QUESTION),
    "question_articles": Layout(
        "Articles found for questions",
        "question_id rank title article_id design level included reason",
        links=_QUESTION,
        facets="included design",
    ),
    "question_choices": Layout("Articles chosen by hand", "question_id pmid included", links=_QUESTION),
    "synonyms": Layout("Synonyms", "synonym name", indexes=("(synonym, name)",)),
}

SEARCH_TABLE = "articles_fts"
SEARCHED_COLUMNS = ("title", "keywords", "mesh", "authors", "abstract")
