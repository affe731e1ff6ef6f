-- Trials of a treatment
-- Reports of randomized trials in which any group got the treatment, whether or not the abstract gives numbers.
-- The largest comes first. Reports of one trial share a study_id.
--
-- :treatment          text!   Treatment or drug class, such as bisoprolol or beta-blocker.
-- :condition          text    Condition of the participants, such as heart failure.
-- :include_retracted  switch  Let in retracted articles.
-- brief: pmid, year, title, participants, treatment
WITH found AS (
    SELECT
        a.pmid, a.year, a.title, g.treatment, t.conditions, a.participants, t.follow_up, a.sort_level,
        a.secondary_report, a.retracted, a.study_id, a.article_id,
        CASE WHEN a.retracted AND NOT :include_retracted THEN 'retracted' END AS left_out
    FROM (
        SELECT article_id, min(words) AS treatment FROM "groups" WHERE matches(terms, :treatment) GROUP BY article_id
    ) g
    JOIN trial_reports t ON t.article_id = g.article_id
    JOIN articles a ON a.article_id = g.article_id
    WHERE matches(t.condition_terms, :condition)
)
SELECT
    pmid, year, title, treatment, conditions, participants, follow_up, sort_level, secondary_report, retracted,
    study_id, article_id
FROM found
WHERE left_out IS NULL
ORDER BY participants DESC NULLS LAST, article_id
