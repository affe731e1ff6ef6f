-- All results of one trial
-- Every comparison from one article, in the order of its abstract. Nothing is left out, so read confidence,
-- significant and retracted before you use a row.
--
-- :pmid  number!  The PMID, or the article_id of an article that has none.
-- brief: outcome, timepoint, treatment, comparator, nnt, nnh, significant, trusted
SELECT
    outcome, timepoint, subgroup, analysis, polarity, treatment, comparator,
    treatment_events, treatment_total, treatment_risk, comparator_events, comparator_total, comparator_risk,
    arr, arr_low, arr_high, nnt, nnh, nnt_interval, interval_approximate, risk_ratio, risk_ratio_low, risk_ratio_high,
    reported_kind, reported_value, reported_low, reported_high, reported_p,
    significant, confidence, trusted, retracted, pmid, article_id, sentence
FROM ranked_comparisons
WHERE article_id IN (SELECT a.article_id FROM articles a WHERE a.pmid = :pmid OR a.article_id = :pmid)
ORDER BY sentence_start, treatment_start, comparison_id
