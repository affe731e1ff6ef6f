-- Harms ranked by number needed to harm
-- The NNH is how many people must get the treatment rather than the comparator, for the time shown, for one more to
-- be harmed. The lowest comes first.
--
-- By default only trusted, statistically significant, whole-trial results of unretracted randomized trials are
-- ranked, each once. Abstracts report few harms, so a harm that is missing here may still exist.
--
-- :condition               text          Condition of the participants, such as heart failure.
-- :treatment               text          Treatment or drug class, such as bisoprolol or beta-blocker.
-- :outcome                 text          Outcome, such as death.
-- :min_confidence          number=0.9    Lowest confidence, 0 to 1, that the row was read correctly.
-- :include_nonsignificant  switch        Let in results that are not shown to be statistically significant.
-- :include_subgroups       switch        Let in subgroup and post hoc results.
-- :include_retracted       switch        Let in retracted articles.
-- :include_nonrandomized   switch        Let in results that a reviewer added to studies of other designs.
-- :include_repeats         switch        Let in per-protocol analyses and further reports of a ranked result.
-- brief: nnh, nnt_interval, treatment, comparator, outcome, timepoint, pmid
WITH found AS (
    SELECT
        *,
        ranking_exclusion(
            retracted, design, confidence, subgroup, secondary_report, significant, repeated,
            :min_confidence, :include_retracted, :include_nonrandomized, :include_subgroups, :include_nonsignificant,
            :include_repeats
        ) AS left_out
    FROM ranked_comparisons
    WHERE nnh IS NOT NULL
        AND matches(condition_terms, :condition)
        AND matches(treatment_terms, :treatment)
        AND matches(outcome_terms, :outcome)
)
SELECT
    nnh, nnt_interval, treatment, comparator, outcome, timepoint, conditions, subgroup,
    treatment_events, treatment_total, treatment_risk, comparator_events, comparator_total, comparator_risk,
    arr, arr_low, arr_high, interval_approximate, significant, confidence, retracted, year, pmid, article_id, sentence
FROM found
WHERE left_out IS NULL
ORDER BY nnh, abs(arr) DESC, comparison_id
