"""BM25 over the term table. A concept counts as one term, whichever of its names or member drugs an article uses."""

import json
import math
from dataclasses import dataclass
from typing import NamedTuple

from acres_db.answers.matching import Need, Search
from acres_db.answers.phrasing import EMPTY_TERMS
from acres_db.answers.screening import MENTIONS_IT
from acres_db.answers.terms import terms_of
from acres_db.etl.database import Connection
from acres_db.etl.rows import any_of
from acres_db.vocabulary import drug_classes, treatment_agents

NEAREST = 25  # articles that miss part of the question, kept in case there is little else
NEAR_ENOUGH = 0.15  # the share of the question's weight that such an article must have
_PLAIN_WORD_WEIGHT = 0.5

_HITS = """
CREATE OR REPLACE TEMP TABLE hits AS
WITH wanted AS (
    SELECT unnest(
        from_json($wanted, '[{"need": "INT", "phrase": "INT", "length": "INT", "term": "VARCHAR"}]'), recursive := true
    )
),
phrases AS (
    SELECT article_id, need, min(weight) AS weight
    FROM terms JOIN wanted USING (term)
    GROUP BY article_id, need, phrase, length
    HAVING count(*) = length
)
SELECT article_id, need, max(weight) AS weight FROM phrases GROUP BY ALL
"""


class Hit(NamedTuple):
    score: float
    met: frozenset[Need]


@dataclass(frozen=True, slots=True)
class Retrieved:
    search: Search  # with each need weighted by its rarity in this database
    hits: dict[int, Hit]  # by article_id, best first
    unknown_words: list[str]  # those of the question that no article has


def retrieve(connection: Connection, search: Search, article_ids: list[int] | None = None) -> Retrieved:
    """Every article that has the words of the population and intervention, and the nearest others; or those given."""
    needs = list(dict.fromkeys(need for element in search.elements.values() for need in element.needs))
    plain = sorted(set(terms_of(search.question.text)) - EMPTY_TERMS)
    wanted = [_phrases(need) | _stored_members(connection, need) for need in needs]
    wanted += [{(term,)} for term in plain]
    _find_hits(connection, wanted)
    [(articles,)] = connection.execute("SELECT count(*) FROM articles").fetchall()
    having = dict(connection.execute("SELECT need, count(*) FROM hits GROUP BY need").fetchall())
    rarity = [
        math.log(1 + (articles + 1) / (having.get(at, 0) + 0.5)) * (1 if at < len(needs) else _PLAIN_WORD_WEIGHT)
        for at in range(len(needs) + len(plain))
    ]

    def share(of: tuple[Need, ...]) -> str:
        places = [needs.index(need) for need in of]
        return f"coalesce(sum(rarity) FILTER (need IN {any_of(places)}), 0) / {sum(rarity[at] for at in places)}"

    required = [element for element in (search.population, search.intervention) if element and not element.inactive]
    required = required or list(search.elements.values())
    drugs = [need for need in (search.intervention.needs if search.intervention else ()) if need.essential]
    complete = " AND ".join(f"{share(element.needs)} >= {MENTIONS_IT - 0.1}" for element in required)
    near = f"{share(tuple(needs))} >= {NEAR_ENOUGH}"
    if search.intervention and all(needs.index(need) not in having for need in drugs or search.intervention.needs):
        near = "false"
    chosen = (
        f"WHERE article_id IN {any_of(article_ids)}"
        if article_ids is not None
        else f"WHERE complete OR near QUALIFY complete OR rank() OVER (ORDER BY score DESC, article_id) <= {NEAREST}"
    )
    rows = connection.execute(
        f"""
        SELECT article_id, score, met FROM (
            SELECT article_id, round(sum(rarity * weight), 4) AS score, list(need) AS met,
                {complete} AS complete, {near} AS near
            FROM (SELECT *, ({rarity}::DOUBLE[])[need + 1] AS rarity FROM hits)
            GROUP BY article_id
        ) {chosen} ORDER BY score DESC, article_id
        """
    ).fetchall()
    hits = {key: Hit(score, frozenset(needs[at] for at in met if at < len(needs))) for key, score, met in rows}
    hits |= {key: Hit(0.0, frozenset()) for key in article_ids or () if key not in hits}
    unknown = [need.words for at, need in enumerate(needs) if at not in having]
    return Retrieved(search.weighted(dict(zip(needs, rarity, strict=False))), hits, unknown)


def _phrases(need: Need) -> set[tuple[str, ...]]:
    """The index knows no word order, so a phrase that holds all the terms of a shorter one adds nothing."""
    bags = {frozenset(phrase) for phrase in need.phrases} | ({need.loose_terms} if need.loose_terms else set())
    return {tuple(bag) for bag in bags if not any(other < bag for other in bags)}


def _stored_members(connection: Connection, need: Need) -> set[tuple[str, ...]]:
    """The drugs of a class that no table lists, such as those known by their stem alone, which trials have tested."""
    if need.kind != "drug":
        return set()
    sql = "SELECT DISTINCT agents FROM groups WHERE list_has_any(drug_classes, ?)"
    groups = connection.execute(sql, [list(need.names)]).fetchall()
    drugs = {drug for (agents,) in groups for drug in treatment_agents(agents)}
    return {tuple(set(terms_of(drug))) for drug in drugs if not set(need.names).isdisjoint(drug_classes(drug))}


def _find_hits(connection: Connection, needs: list[set[tuple[str, ...]]]) -> None:
    wanted = [
        {"need": need, "phrase": number, "length": len(phrase), "term": term}
        for need, phrases in enumerate(needs)
        for number, phrase in enumerate(phrases)
        for term in phrase
    ]
    connection.execute(_HITS, {"wanted": json.dumps(wanted)})
