from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from acres_db.article import Article, Section
from acres_db.etl.article_rows import prepare
from acres_db.etl.load import Loader
from acres_db.etl.rows import fetch_dicts

PIECES = [
    *("We randomly assigned ", "patients with asthma ", "to aspirin ", "or placebo", " in the placebo group", " vs "),
    *("Death occurred in ", "Cure rates were ", ", respectively", "at 30 days ", "aged ", " years", "RESULTS: "),
    *("(n=", "(", ")", "[", "]", "%", "/", " of ", ". ", "; ", ", ", "\n", "-", "·", "P<", "HR ", "95% CI ", " to "),
    *("0", "1", "12", "50", "0.05", "1e999", "99999999999999999999999", "²", "٣", "none", "İ", "ß", "\x00", "🙂"),
    *("10 of 50 (20%) given aspirin and 25 of 50 (50%) given placebo", "0/0 vs 7/3", "140% vs 0%"),
]
texts = st.lists(st.one_of(st.sampled_from(PIECES), st.sampled_from(PIECES), st.text(max_size=4)), max_size=60).map(
    "".join
)
OPENING = "We randomly assigned patients with asthma to aspirin (n=50) or placebo (n=50). "


@settings(derandomize=True, deadline=None, max_examples=15, suppress_health_check=list(HealthCheck))
@given(st.lists(st.tuples(texts, st.sampled_from(["", OPENING]), texts), min_size=20, max_size=20))
def test_any_text_is_analysed_and_stored_and_its_numbers_make_sense(connection, drawn):
    articles = {
        pmid: Article(title, (Section(None, opening + text),), pmid, publication_types=("Randomized Controlled Trial",))
        for pmid, (title, opening, text) in enumerate(drawn, 1)
    }
    prepared = prepare(articles)
    assert [some.failure for some in prepared] == [None]
    Loader(connection).load(prepared, remove=articles)
    for row in fetch_dicts(connection, "FROM ranked_comparisons"):
        assert articles[row["pmid"]].abstract[row["sentence_start"] : row["sentence_end"]] == row["sentence"]
        assert all(0 <= row[risk] <= 1 for risk in ("treatment_risk", "comparator_risk") if row[risk] is not None)
