-- The views that people query. Every join includes article_id, so that a filter on it reaches every table.

CREATE MACRO size_class(participants) AS floor(log2(greatest(participants, 1)))::INTEGER;
COMMENT ON MACRO size_class IS 'Tells a substudy from its whole trial, but not reports that differ by a few participants.';

CREATE VIEW studies AS
SELECT
    study_id,
    coalesce(arg_min(acronym, precedence), arg_min(title, precedence)) AS name,
    arg_min(acronym, precedence) AS acronym,
    list_sort(list_distinct(flatten(list(registry_ids)))) AS registry_ids,
    count(*) AS reports,
    arg_min(article_id, precedence) AS main_article_id,
    arg_min(design, precedence) AS design,
    arg_min(participants, precedence) AS participants,
    min(year) AS first_year
FROM (
    SELECT
        *,
        (retracted, design <> 'randomized trial', secondary_report, -size_class(participants), article_id) AS precedence
    FROM articles
)
GROUP BY study_id;
COMMENT ON VIEW studies IS 'One row per study. Reports of one trial are linked by registry id, acronym, or the same groups and sizes.';
COMMENT ON COLUMN studies.study_id IS 'Key: the lowest article_id among its reports.';
COMMENT ON COLUMN studies.name IS 'The trial''s acronym, or else the title of its main report.';
COMMENT ON COLUMN studies.acronym IS 'The trial''s short name.';
COMMENT ON COLUMN studies.registry_ids IS 'Registry identifiers given by any of its reports.';
COMMENT ON COLUMN studies.reports IS 'Number of articles that report it.';
COMMENT ON COLUMN studies.main_article_id IS 'The main report: unretracted, not a subgroup or post hoc analysis, the largest, the earliest.';
COMMENT ON COLUMN studies.design IS 'Design, from the main report.';
COMMENT ON COLUMN studies.participants IS 'Number of participants, from the main report.';
COMMENT ON COLUMN studies.first_year IS 'Year of the earliest report.';

CREATE VIEW reported_effects AS
SELECT
    e.effect_id, e.article_id, a.pmid, e.result_id, e.contrast_id, r.outcome_id, o.words AS outcome, o.polarity,
    coalesce(r.timepoint, t.follow_up) AS timepoint, r.subgroup, e.kind, e.value, e.low, e.high, e.level,
    p_text(e.p_relation, e.p_value) AS p, e.for_noninferiority, e.words, r.sentence
FROM effects e
JOIN results r USING (article_id, result_id)
JOIN outcomes o USING (article_id, outcome_id)
JOIN trial_reports t USING (article_id)
JOIN articles a USING (article_id);
COMMENT ON VIEW reported_effects IS 'The abstract''s own ratios, differences and P values with their outcome, even where it gives no figures per group.';
COMMENT ON COLUMN reported_effects.effect_id IS 'Key.';
COMMENT ON COLUMN reported_effects.article_id IS 'The article.';
COMMENT ON COLUMN reported_effects.pmid IS 'PubMed identifier.';
COMMENT ON COLUMN reported_effects.result_id IS 'The result.';
COMMENT ON COLUMN reported_effects.contrast_id IS 'The pair of groups, as comparisons.comparison_id; NULL if it belongs to no one pair.';
COMMENT ON COLUMN reported_effects.outcome_id IS 'The outcome.';
COMMENT ON COLUMN reported_effects.outcome IS 'The outcome, spelled out.';
COMMENT ON COLUMN reported_effects.polarity IS 'Whether the outcome is good, bad, neutral or unknown.';
COMMENT ON COLUMN reported_effects.timepoint IS 'The time point, or else the trial''s follow-up.';
COMMENT ON COLUMN reported_effects.subgroup IS 'The subgroup; NULL for the whole trial.';
COMMENT ON COLUMN reported_effects.kind IS 'The kind of estimate; NULL for a P value alone.';
COMMENT ON COLUMN reported_effects.value IS 'The estimate.';
COMMENT ON COLUMN reported_effects.low IS 'Lower limit of its interval.';
COMMENT ON COLUMN reported_effects.high IS 'Upper limit of its interval.';
COMMENT ON COLUMN reported_effects.level IS 'Level of the interval, such as 0.95.';
COMMENT ON COLUMN reported_effects.p IS 'The P value, such as < 0.001.';
COMMENT ON COLUMN reported_effects.for_noninferiority IS 'True if the P value tests a margin.';
COMMENT ON COLUMN reported_effects.words IS 'The statistic as written.';
COMMENT ON COLUMN reported_effects.sentence IS 'The sentence that holds it.';

CREATE VIEW comparisons AS
WITH reported AS (
    SELECT
        article_id,
        contrast_id,
        arg_min_null(kind, precedence) AS reported_kind,
        arg_min_null(value, precedence) AS reported_value,
        arg_min_null(low, precedence) AS reported_low,
        arg_min_null(high, precedence) AS reported_high,
        arg_min_null(level, precedence) AS reported_level,
        p_text(
            arg_min(p_relation, effect_id) FILTER (NOT for_noninferiority),
            arg_min(p_value, effect_id) FILTER (NOT for_noninferiority)
        ) AS reported_p,
        bool_and(interval_significant(no_effect_value(kind), low, high, level)) AS by_interval,
        bool_and(p_significant(p_relation, p_value)) FILTER (NOT for_noninferiority) AS by_p
    FROM (SELECT *, 2000 * (low IS NULL)::INT + 1000 * (kind IS NULL)::INT + effect_id % 1000 AS precedence FROM effects)
    GROUP BY article_id, contrast_id
),

-- The control goes second; with no control, the better group goes first.
pairs AS (
    SELECT
        k.article_id, k.contrast_id, k.result_id, k.confidence,
        count_disagrees(m1.events, m1.total, m1.percent) OR count_disagrees(m2.events, m2.total, m2.percent) AS disagrees,
        g1.role = g2.role AND benefit_sign(o.polarity) * (
            risk(m1.events, m1.total, m1.percent, disagrees) - risk(m2.events, m2.total, m2.percent, disagrees)
        ) < 0 AS swapped,
        CASE WHEN swapped THEN m2 ELSE m1 END AS t,
        CASE WHEN swapped THEN m1 ELSE m2 END AS c,
        CASE WHEN swapped THEN k.second_group_id ELSE k.first_group_id END AS treatment_group_id,
        CASE WHEN swapped THEN k.first_group_id ELSE k.second_group_id END AS comparator_group_id,
        r.outcome_id, o.words AS outcome, o.name AS outcome_name, o.terms AS outcome_terms,
        o.polarity, o.orientation, o.is_primary, o.sort_level,
        r.timepoint, r.timepoint_days, r.subgroup, r.analysis, r.basis, r.counts_people,
        r.sentence, r.start_offset AS sentence_start, r.end_offset AS sentence_end
    FROM contrasts k
    JOIN results r ON r.article_id = k.article_id AND r.result_id = k.result_id
    JOIN outcomes o ON o.article_id = k.article_id AND o.outcome_id = r.outcome_id
    JOIN groups g1 ON g1.article_id = k.article_id AND g1.group_id = k.first_group_id
    JOIN groups g2 ON g2.article_id = k.article_id AND g2.group_id = k.second_group_id
    LEFT JOIN measurements m1 ON m1.article_id = k.article_id AND m1.result_id = k.result_id AND m1.group_id = g1.group_id
    LEFT JOIN measurements m2 ON m2.article_id = k.article_id AND m2.result_id = k.result_id AND m2.group_id = g2.group_id
),

extracted AS (
    SELECT
        p.* EXCLUDE (contrast_id, disagrees, swapped, t, c, timepoint, timepoint_days),
        p.contrast_id AS comparison_id,
        coalesce(p.timepoint, trial.follow_up) AS timepoint,
        CASE WHEN p.timepoint IS NULL THEN trial.follow_up_days ELSE p.timepoint_days END AS timepoint_days,
        CASE WHEN p.timepoint IS NOT NULL THEN 'result' WHEN trial.follow_up IS NOT NULL THEN 'follow-up' END
            AS timepoint_source,
        tg.words AS treatment, tg.name AS treatment_name, tg.agents AS treatment_agents, tg.terms AS treatment_terms,
        cg.words AS comparator, cg.name AS comparator_name, cg.terms AS comparator_terms,
        cg.role AS comparator_role, cg.kind AS comparator_kind,
        p.t.events AS treatment_events, p.t.total AS treatment_total, p.t.percent AS treatment_percent,
        p.c.events AS comparator_events, p.c.total AS comparator_total, p.c.percent AS comparator_percent,
        p.t.words AS treatment_quote, p.t.start_offset AS treatment_start, p.t.end_offset AS treatment_end,
        p.c.words AS comparator_quote, p.c.start_offset AS comparator_start, p.c.end_offset AS comparator_end,
        e.* EXCLUDE (article_id, contrast_id, by_interval, by_p),
        -- In a non-inferiority trial a small P value may test the margin without saying so.
        CASE
            WHEN NOT e.by_interval OR NOT e.by_p THEN false
            WHEN e.by_interval OR (e.by_p AND NOT a.noninferiority) THEN true
        END AS reported_significant
    FROM pairs p
    JOIN articles a ON a.article_id = p.article_id
    JOIN trial_reports trial ON trial.article_id = p.article_id
    JOIN groups tg ON tg.article_id = p.article_id AND tg.group_id = p.treatment_group_id
    JOIN groups cg ON cg.article_id = p.article_id AND cg.group_id = p.comparator_group_id
    LEFT JOIN reported e ON e.article_id = p.article_id AND e.contrast_id = p.contrast_id
),

-- A reviewer's row takes the place of the extracted one that quotes the same two figures or says the same thing.
stated AS (
    SELECT x.* FROM extracted x
    ANTI JOIN corrections fix ON fix.article_id = x.article_id AND (
        (fix.treatment_start < x.treatment_end AND x.treatment_start < fix.treatment_end
            AND fix.comparator_start < x.comparator_end AND x.comparator_start < fix.comparator_end)
        OR (fix.treatment_start < x.comparator_end AND x.comparator_start < fix.treatment_end
            AND fix.comparator_start < x.treatment_end AND x.treatment_start < fix.comparator_end)
        OR (coalesce(fix.sentence_start, x.sentence_start) = x.sentence_start
            AND fix.outcome = x.outcome AND fix.treatment = x.treatment AND fix.comparator = x.comparator
            AND fix.timepoint IS NOT DISTINCT FROM x.timepoint AND fix.subgroup IS NOT DISTINCT FROM x.subgroup
            AND fix.analysis IS NOT DISTINCT FROM x.analysis
            AND (fix.treatment_start IS NULL OR fix.comparator_start IS NULL
                OR (fix.treatment_start < x.treatment_end AND x.treatment_start < fix.treatment_end)
                OR (fix.comparator_start < x.comparator_end AND x.comparator_start < fix.comparator_end)))
    )
    UNION ALL BY NAME
    SELECT
        -correction_id AS comparison_id, correction_id, article_id, action AS review, abstract_changed, confidence,
        sentence, sentence_start, sentence_end, outcome, outcome_name, outcome_terms, polarity, orientation, is_primary,
        timepoint, timepoint_days, CASE WHEN timepoint IS NOT NULL THEN 'result' END AS timepoint_source,
        subgroup, analysis, basis, counts_people,
        treatment, treatment_name, treatment_agents, treatment_terms,
        comparator, comparator_name, comparator_terms, comparator_role, comparator_kind,
        treatment_events, treatment_total, treatment_percent, treatment_quote, treatment_start, treatment_end,
        comparator_events, comparator_total, comparator_percent, comparator_quote, comparator_start, comparator_end,
        reported_kind, reported_value, reported_low, reported_high, reported_level, reported_p, reported_significant
    FROM corrections
    WHERE action <> 'reject'
),

-- If one group's count does not give its percentage, both risks are the percentages, so that like meets like.
checked AS (
    SELECT
        s.* REPLACE (
            usable_total(treatment_events, treatment_total) AS treatment_total,
            usable_total(comparator_events, comparator_total) AS comparator_total,
            CASE WHEN review IS NOT NULL AND timepoint = trial.follow_up THEN 'follow-up' ELSE timepoint_source END
                AS timepoint_source,
            coalesce(s.sort_level, CASE s.orientation WHEN 'disease' THEN 3 ELSE a.sort_level END) AS sort_level
        ),
        count_disagrees(treatment_events, treatment_total, treatment_percent)
            OR count_disagrees(comparator_events, comparator_total, comparator_percent) AS disagrees,
        coalesce(s.counts_people, true) AND NOT a.cluster AND NOT a.crossover AS independent,
        a.pmid, a.study_id, a.year, a.design, a.retracted, a.secondary_report, a.noninferiority, a.participants,
        a.extractor_version, trial.conditions, coalesce(trial.condition_terms, '') AS condition_terms
    FROM stated s
    JOIN articles a USING (article_id)
    LEFT JOIN trial_reports trial USING (article_id)
),

risks AS (
    SELECT
        *,
        risk(treatment_events, treatment_total, treatment_percent, disagrees) AS treatment_risk,
        risk(comparator_events, comparator_total, comparator_percent, disagrees) AS comparator_risk,
        CASE WHEN independent THEN treatment_total END AS n_1,
        CASE WHEN independent THEN comparator_total END AS n_2,
        benefit_sign(polarity) AS direction
    FROM checked
),

differences AS (
    SELECT
        *,
        risk_difference(treatment_risk, comparator_risk) AS difference,
        newcombe_limit(treatment_risk, n_1, comparator_risk, n_2, -1) AS difference_low,
        newcombe_limit(treatment_risk, n_1, comparator_risk, n_2, 1) AS difference_high
    FROM risks
),

benefits AS (
    SELECT
        *,
        direction * difference + 0.0 AS arr,
        CASE direction WHEN 1 THEN difference_low WHEN -1 THEN -difference_high END AS arr_low,
        CASE direction WHEN 1 THEN difference_high WHEN -1 THEN -difference_low END AS arr_high
    FROM differences
)

SELECT
    comparison_id, pmid, outcome, timepoint, subgroup, polarity, treatment, comparator,
    treatment_events, treatment_total, treatment_risk, comparator_events, comparator_total, comparator_risk,
    arr, arr_low, arr_high,
    CASE WHEN arr > 0 THEN number_needed(arr) END AS nnt,
    CASE WHEN arr < 0 THEN number_needed(arr) END AS nnh,
    altman_interval(arr_low, arr_high) AS nnt_interval,
    difference_low IS NOT NULL AND (coalesce(basis, 'proportion') <> 'proportion' OR disagrees) AS interval_approximate,
    coalesce(reported_significant, difference_low > 0 OR difference_high < 0) AS significant,
    CASE WHEN reported_significant IS NOT NULL THEN 'reported' WHEN difference_low IS NOT NULL THEN 'calculated' END
        AS significance_source,
    confidence, confidence >= 0.9 AS trusted, sentence,
    risk_ratio(treatment_risk, comparator_risk) AS risk_ratio,
    risk_ratio_limit(treatment_risk, n_1, comparator_risk, n_2, -1) AS risk_ratio_low,
    risk_ratio_limit(treatment_risk, n_1, comparator_risk, n_2, 1) AS risk_ratio_high,
    odds_ratio(treatment_risk, comparator_risk) AS odds_ratio,
    odds_ratio_limit(treatment_risk, n_1, comparator_risk, n_2, -1) AS odds_ratio_low,
    odds_ratio_limit(treatment_risk, n_1, comparator_risk, n_2, 1) AS odds_ratio_high,
    reported_kind, reported_value, reported_low, reported_high, reported_level, reported_p, reported_significant,
    conditions, outcome_name, orientation, is_primary, sort_level, timepoint_days, timepoint_source, analysis, basis,
    counts_people, independent, treatment_name, treatment_agents, comparator_name, comparator_role, comparator_kind,
    treatment_percent, comparator_percent,
    year, design, participants, retracted, secondary_report, noninferiority,
    review, coalesce(abstract_changed, false) AS abstract_changed,
    article_id, study_id, result_id, outcome_id, treatment_group_id, comparator_group_id, correction_id,
    sentence_start, sentence_end, treatment_quote, treatment_start, treatment_end,
    comparator_quote, comparator_start, comparator_end,
    condition_terms, treatment_terms, comparator_terms, outcome_terms, extractor_version
FROM benefits;
COMMENT ON VIEW comparisons IS 'One row per outcome, time point and pair of groups, with its ARR and NNT. Reviewers'' corrections are applied.';
COMMENT ON COLUMN comparisons.comparison_id IS 'Key. Negative for a row that a reviewer has confirmed, edited or added.';
COMMENT ON COLUMN comparisons.pmid IS 'PubMed identifier.';
COMMENT ON COLUMN comparisons.outcome IS 'The thing counted, spelled out.';
COMMENT ON COLUMN comparisons.timepoint IS 'When it was counted: the result''s own time point, or else the trial''s follow-up.';
COMMENT ON COLUMN comparisons.subgroup IS 'The subgroup; NULL for the whole trial.';
COMMENT ON COLUMN comparisons.polarity IS 'Whether the thing counted is good, bad, neutral or unknown.';
COMMENT ON COLUMN comparisons.treatment IS 'The experimental group; with no control, the group that did better.';
COMMENT ON COLUMN comparisons.comparator IS 'The control group, or the group that did worse.';
COMMENT ON COLUMN comparisons.treatment_events IS 'Number with the outcome in the treatment group, where stated.';
COMMENT ON COLUMN comparisons.treatment_total IS 'Number at risk in the treatment group, where stated.';
COMMENT ON COLUMN comparisons.treatment_risk IS 'Share of the treatment group with the outcome, 0 to 1.';
COMMENT ON COLUMN comparisons.comparator_events IS 'Number with the outcome in the comparator group, where stated.';
COMMENT ON COLUMN comparisons.comparator_total IS 'Number at risk in the comparator group, where stated.';
COMMENT ON COLUMN comparisons.comparator_risk IS 'Share of the comparator group with the outcome, 0 to 1.';
COMMENT ON COLUMN comparisons.arr IS 'Absolute risk reduction, positive when the treatment did better. NULL unless polarity is good or bad.';
COMMENT ON COLUMN comparisons.arr_low IS 'Lower limit of Newcombe''s 95% interval. NULL without totals, or where counts are not independent.';
COMMENT ON COLUMN comparisons.arr_high IS 'Upper limit of that interval.';
COMMENT ON COLUMN comparisons.nnt IS 'Number needed to treat for one more person to benefit, rounded up.';
COMMENT ON COLUMN comparisons.nnh IS 'Number needed to treat for one more person to be harmed, rounded up.';
COMMENT ON COLUMN comparisons.nnt_interval IS 'The 95% interval as numbers needed, in Altman''s form.';
COMMENT ON COLUMN comparisons.interval_approximate IS 'True if the intervals rest on percentages that are not counts over the totals.';
COMMENT ON COLUMN comparisons.significant IS 'Whether the difference is significant at 5%: from the abstract, else from our interval, else NULL.';
COMMENT ON COLUMN comparisons.significance_source IS 'reported or calculated.';
COMMENT ON COLUMN comparisons.confidence IS 'Calibrated probability that the whole row is right.';
COMMENT ON COLUMN comparisons.trusted IS 'True if confidence is 0.9 or more.';
COMMENT ON COLUMN comparisons.sentence IS 'The words that the numbers came from.';
COMMENT ON COLUMN comparisons.risk_ratio IS 'Treatment risk over comparator risk.';
COMMENT ON COLUMN comparisons.risk_ratio_low IS 'Lower limit of its 95% interval (Katz).';
COMMENT ON COLUMN comparisons.risk_ratio_high IS 'Upper limit of that interval.';
COMMENT ON COLUMN comparisons.odds_ratio IS 'Odds in the treatment group over odds in the comparator group.';
COMMENT ON COLUMN comparisons.odds_ratio_low IS 'Lower limit of its 95% interval (Woolf).';
COMMENT ON COLUMN comparisons.odds_ratio_high IS 'Upper limit of that interval.';
COMMENT ON COLUMN comparisons.reported_kind IS 'Kind of estimate that the abstract itself gives, such as hazard ratio.';
COMMENT ON COLUMN comparisons.reported_value IS 'That estimate, in the abstract''s own direction.';
COMMENT ON COLUMN comparisons.reported_low IS 'Lower limit of its interval.';
COMMENT ON COLUMN comparisons.reported_high IS 'Upper limit of its interval.';
COMMENT ON COLUMN comparisons.reported_level IS 'Level of that interval, such as 0.95.';
COMMENT ON COLUMN comparisons.reported_p IS 'The abstract''s P value for a difference, such as < 0.001.';
COMMENT ON COLUMN comparisons.reported_significant IS 'What the abstract''s own interval and P value show; NULL if they cannot tell.';
COMMENT ON COLUMN comparisons.conditions IS 'The participants'' conditions, by normalised name.';
COMMENT ON COLUMN comparisons.outcome_name IS 'Normalised name of the outcome.';
COMMENT ON COLUMN comparisons.orientation IS 'patient (death, illness, symptoms) or disease (a surrogate).';
COMMENT ON COLUMN comparisons.is_primary IS 'True for a primary outcome.';
COMMENT ON COLUMN comparisons.sort_level IS 'SORT level of evidence, 1 (best) to 3.';
COMMENT ON COLUMN comparisons.timepoint_days IS 'The time point in days.';
COMMENT ON COLUMN comparisons.timepoint_source IS 'result, or follow-up where the trial''s follow-up stands in.';
COMMENT ON COLUMN comparisons.analysis IS 'intention-to-treat or per-protocol, where stated.';
COMMENT ON COLUMN comparisons.basis IS 'What the figures are: proportion, survival curve or adjusted.';
COMMENT ON COLUMN comparisons.counts_people IS 'False for counts of eyes, lesions or cycles.';
COMMENT ON COLUMN comparisons.independent IS 'False for cluster and cross-over trials and counts of eyes or lesions: we calculate no interval for them.';
COMMENT ON COLUMN comparisons.treatment_name IS 'Normalised name of the treatment.';
COMMENT ON COLUMN comparisons.treatment_agents IS 'Its drugs, without dose or route.';
COMMENT ON COLUMN comparisons.comparator_name IS 'Normalised name of the comparator.';
COMMENT ON COLUMN comparisons.comparator_role IS 'control, or experimental in a trial with no control.';
COMMENT ON COLUMN comparisons.comparator_kind IS 'placebo, usual care or active.';
COMMENT ON COLUMN comparisons.treatment_percent IS 'Percentage stated for the treatment group.';
COMMENT ON COLUMN comparisons.comparator_percent IS 'Percentage stated for the comparator group.';
COMMENT ON COLUMN comparisons.year IS 'Year of publication.';
COMMENT ON COLUMN comparisons.design IS 'Study design of the article.';
COMMENT ON COLUMN comparisons.participants IS 'Number of participants in the trial.';
COMMENT ON COLUMN comparisons.retracted IS 'True if the article has been retracted.';
COMMENT ON COLUMN comparisons.secondary_report IS 'True for a subgroup or post hoc report.';
COMMENT ON COLUMN comparisons.noninferiority IS 'True for a non-inferiority or equivalence trial.';
COMMENT ON COLUMN comparisons.review IS 'confirm, edit or add if a reviewer has done so; else NULL.';
COMMENT ON COLUMN comparisons.abstract_changed IS 'True if the abstract has changed since that review.';
COMMENT ON COLUMN comparisons.article_id IS 'The article.';
COMMENT ON COLUMN comparisons.study_id IS 'The study.';
COMMENT ON COLUMN comparisons.result_id IS 'The extracted result; NULL for a reviewed row.';
COMMENT ON COLUMN comparisons.outcome_id IS 'The extracted outcome.';
COMMENT ON COLUMN comparisons.treatment_group_id IS 'The extracted treatment group.';
COMMENT ON COLUMN comparisons.comparator_group_id IS 'The extracted comparator group.';
COMMENT ON COLUMN comparisons.correction_id IS 'The correction that this row shows.';
COMMENT ON COLUMN comparisons.sentence_start IS 'Where the sentence starts in the abstract.';
COMMENT ON COLUMN comparisons.sentence_end IS 'Where the sentence ends.';
COMMENT ON COLUMN comparisons.treatment_quote IS 'The treatment group''s figure as written.';
COMMENT ON COLUMN comparisons.treatment_start IS 'Where the treatment group''s figure starts in the abstract.';
COMMENT ON COLUMN comparisons.treatment_end IS 'Where the treatment group''s figure ends.';
COMMENT ON COLUMN comparisons.comparator_quote IS 'The comparator group''s figure as written.';
COMMENT ON COLUMN comparisons.comparator_start IS 'Where the comparator group''s figure starts in the abstract.';
COMMENT ON COLUMN comparisons.comparator_end IS 'Where the comparator group''s figure ends.';
COMMENT ON COLUMN comparisons.condition_terms IS 'Search keys of the condition, for matches().';
COMMENT ON COLUMN comparisons.treatment_terms IS 'Search keys of the treatment, for matches().';
COMMENT ON COLUMN comparisons.comparator_terms IS 'Search keys of the comparator, for matches().';
COMMENT ON COLUMN comparisons.outcome_terms IS 'Search keys of the outcome, for matches().';
COMMENT ON COLUMN comparisons.extractor_version IS 'Version of the extractors that read the article.';
