-- Two treatments compared directly
-- Results of trials that randomized people to one treatment or the other. A row keeps its trial's own order, so read
-- the treatment and comparator columns: the NNT or NNH is that of the one under treatment.
--
-- Results that are not significant are shown, since finding no difference is part of the answer. Groups that both got
-- the same one of the two are not a direct comparison.
--
-- :treatment          text!       One treatment or drug class.
-- :comparator         text!       The other.
-- :condition          text        Condition of the participants.
-- :outcome            text        Outcome, such as death.
-- :min_confidence     number=0.9  Lowest confidence, 0 to 1, that the row was read correctly.
-- :include_subgroups  switch      Let in subgroup and post hoc results.
-- :include_retracted  switch      Let in retracted articles.
-- :include_repeats    switch      Let in per-protocol analyses and further reports of a result.
-- brief: outcome, timepoint, treatment, comparator, nnt, nnh, significant, pmid
WITH sides AS (
    SELECT
        *,
        matches(treatment_terms, :treatment) AS first_treats,
        matches(comparator_terms, :treatment) AS first_compares,
        matches(treatment_terms, :comparator) AS second_treats,
        matches(comparator_terms, :comparator) AS second_compares
    FROM ranked_comparisons
    WHERE matches(condition_terms, :condition) AND matches(outcome_terms, :outcome)
),
found AS (
    SELECT
        *,
        ranking_exclusion(
            retracted, design, confidence, subgroup, secondary_report, significant, repeated,
            :min_confidence, :include_retracted, false, :include_subgroups, true, :include_repeats
        ) AS left_out
    FROM sides
    WHERE (first_treats AND second_compares AND NOT first_compares AND NOT second_treats)
        OR (second_treats AND first_compares AND NOT second_compares AND NOT first_treats)
)
SELECT
    outcome, timepoint, treatment, comparator, conditions, subgroup,
    treatment_events, treatment_total, treatment_risk, comparator_events, comparator_total, comparator_risk,
    arr, arr_low, arr_high, nnt, nnh, nnt_interval, interval_approximate, significant, noninferiority, confidence,
    retracted, year, pmid, article_id, sentence
FROM found
WHERE left_out IS NULL
ORDER BY outcome_name, participants DESC NULLS LAST, comparison_id
