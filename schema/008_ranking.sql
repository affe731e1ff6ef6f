-- Finding and ranking comparisons. The macros here use only SQL that SQLite shares, and are written into the named
-- queries that Datasette runs.

-- Lower case, no punctuation and no final s, with a space at each end so that only whole words match.
CREATE MACRO search_key(text) AS replace(' ' || trim(replace(replace(
    replace(replace(replace(replace(replace(replace(replace(
        lower(text), '''', ''), '-', ' '), '/', ' '), ',', ' '), ';', ' '), '(', ' '), ')', ' '),
    '  ', ' '), '  ', ' ')) || ' ', 's ', ' ');
COMMENT ON MACRO search_key IS 'Text in the form that the *_terms columns and synonyms hold.';

CREATE MACRO matches(terms, wanted) AS (
    trim(coalesce(wanted, '')) = ''
    OR instr(terms, search_key(wanted)) > 0
    OR coalesce(instr(terms, (SELECT min(s.name) FROM synonyms s WHERE s.synonym = search_key(wanted))), 0) > 0
);
COMMENT ON MACRO matches IS 'True if a *_terms column holds the wanted words, a synonym or a drug class. Blank matches all.';

CREATE MACRO ranking_exclusion(
    retracted, design, confidence, subgroup, secondary_report, significant, repeated,
    min_confidence, include_retracted, include_nonrandomized, include_subgroups, include_nonsignificant, include_repeats
) AS CASE
    WHEN retracted AND NOT include_retracted THEN 'retracted'
    WHEN design <> 'randomized trial' AND NOT include_nonrandomized THEN 'not randomized'
    WHEN confidence < min_confidence THEN 'not trusted'
    WHEN (subgroup IS NOT NULL OR secondary_report) AND NOT include_subgroups THEN 'subgroup or post hoc'
    WHEN NOT coalesce(significant, false) AND NOT include_nonsignificant THEN 'not shown to be significant'
    WHEN repeated AND NOT include_repeats THEN 'repeated'
END;
COMMENT ON MACRO ranking_exclusion IS 'The first reason to keep a comparison out of a ranking; NULL if there is none.';

CREATE VIEW ranked_comparisons AS
WITH candidates AS MATERIALIZED (
    SELECT
        comparison_id, study_id, article_id, confidence,
        hash(outcome_name, treatment_agents, comparator_kind, subgroup) AS question,
        hash(treatment, comparator) AS pair,
        hash(coalesce(round(timepoint_days)::VARCHAR, timepoint)) AS time,
        hash(round(treatment_risk, 3), round(comparator_risk, 3)) AS risks,
        analysis IS NOT DISTINCT FROM 'per-protocol' AS per_protocol,
        -- Lowest wins: unretracted, a main report, not per-protocol, trusted, large. Then the earliest PMID.
        100 * (8 * retracted::INT + 4 * secondary_report::INT + 2 * per_protocol::INT + (NOT trusted)::INT)
            - size_class(participants) AS standing
    FROM comparisons
    WHERE arr IS NOT NULL
),

reports AS (
    SELECT
        comparison_id,
        first(article_id) OVER (PARTITION BY study_id, question ORDER BY standing, article_id) <> article_id
            OR first(article_id) OVER (PARTITION BY study_id, risks ORDER BY standing, article_id) <> article_id
            AS in_another_report
    FROM candidates
),

repeats AS (
    SELECT comparison_id FROM reports WHERE in_another_report
    UNION
    SELECT c.comparison_id
    FROM candidates c
    JOIN candidates other USING (article_id, question, pair)
    WHERE CASE
        WHEN c.per_protocol <> other.per_protocol THEN c.per_protocol
        ELSE (c.time = other.time OR c.risks = other.risks)
            AND (-other.confidence, other.comparison_id) < (-c.confidence, c.comparison_id)
    END
)

SELECT
    c.*,
    repeats.comparison_id IS NOT NULL AS repeated,
    ranking_exclusion(
        retracted, design, confidence, subgroup, secondary_report, significant, repeated,
        0.9, false, false, false, false, false
    ) AS hidden_because
FROM comparisons c
LEFT JOIN repeats USING (comparison_id);
COMMENT ON VIEW ranked_comparisons IS 'Every row and column of comparisons, and whether a ranking shows the row by default.';
COMMENT ON COLUMN ranked_comparisons.repeated IS 'True if another row gives this result of the study: in a better report, or by intention to treat.';
COMMENT ON COLUMN ranked_comparisons.hidden_because IS 'Why a ranking leaves the row out by default; NULL if it is shown.';

-- Working out ranked_comparisons takes seconds in a large database, so ingest keeps a copy of it. The named queries
-- use the copy only while the fingerprints show that nothing beneath it has changed.
CREATE TABLE ranking_cache AS FROM ranked_comparisons LIMIT 0;
COMMENT ON TABLE ranking_cache IS 'Internal: a copy of ranked_comparisons that may be out of date. Query the view instead.';

CREATE TABLE ranking_fingerprints (
    article_id BIGINT NOT NULL,
    study_id BIGINT,
    fingerprint HUGEINT NOT NULL
);
COMMENT ON TABLE ranking_fingerprints IS 'Internal: the state of each article when ranking_cache was written.';
COMMENT ON COLUMN ranking_fingerprints.article_id IS 'The article.';
COMMENT ON COLUMN ranking_fingerprints.study_id IS 'The study that it then belonged to.';
COMMENT ON COLUMN ranking_fingerprints.fingerprint IS 'Sum of the hashes of its rows.';
