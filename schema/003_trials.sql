-- What the extractor finds in the reports of randomized trials.
-- A row's key is its article_id times 1000 plus its position, so it does not depend on what else is loaded.

CREATE TABLE trial_reports (
    article_id BIGINT PRIMARY KEY,
    conditions VARCHAR,
    randomized BIGINT,
    randomized_start INTEGER,
    randomized_end INTEGER,
    randomized_in_title BOOLEAN,
    follow_up VARCHAR,
    follow_up_days DOUBLE,
    follow_up_start INTEGER,
    follow_up_end INTEGER,
    follow_up_in_title BOOLEAN,
    condition_terms VARCHAR NOT NULL,
    groups_key BIGINT
);
COMMENT ON TABLE trial_reports IS 'One row per report of a randomized trial: what holds for the whole trial.';
COMMENT ON COLUMN trial_reports.article_id IS 'The article.';
COMMENT ON COLUMN trial_reports.conditions IS 'The participants'' conditions, by normalised name, in one string.';
COMMENT ON COLUMN trial_reports.randomized IS 'Number of participants randomized.';
COMMENT ON COLUMN trial_reports.randomized_start IS 'Where that number starts in the abstract.';
COMMENT ON COLUMN trial_reports.randomized_end IS 'Where that number ends.';
COMMENT ON COLUMN trial_reports.randomized_in_title IS 'True if those offsets are in the title.';
COMMENT ON COLUMN trial_reports.follow_up IS 'Length of follow-up, in the abstract''s words.';
COMMENT ON COLUMN trial_reports.follow_up_days IS 'Length of follow-up in days.';
COMMENT ON COLUMN trial_reports.follow_up_start IS 'Where the follow-up starts in the abstract.';
COMMENT ON COLUMN trial_reports.follow_up_end IS 'Where the follow-up ends.';
COMMENT ON COLUMN trial_reports.follow_up_in_title IS 'True if those offsets are in the title.';
COMMENT ON COLUMN trial_reports.condition_terms IS 'Search keys of the conditions, for matches().';
COMMENT ON COLUMN trial_reports.groups_key IS 'Hash of the groups'' treatments and sizes, by which reports of one trial are linked.';

CREATE TABLE ages (
    article_id BIGINT NOT NULL,
    kind VARCHAR NOT NULL,
    value DOUBLE NOT NULL,
    unit VARCHAR NOT NULL,
    start_offset INTEGER NOT NULL,
    end_offset INTEGER NOT NULL,
    in_title BOOLEAN NOT NULL
);
COMMENT ON TABLE ages IS 'Ages of a trial''s whole population.';
COMMENT ON COLUMN ages.article_id IS 'The article.';
COMMENT ON COLUMN ages.kind IS 'min, max, mean or median.';
COMMENT ON COLUMN ages.value IS 'The age.';
COMMENT ON COLUMN ages.unit IS 'years, months, weeks, days or hours.';
COMMENT ON COLUMN ages.start_offset IS 'Where the age starts in the abstract.';
COMMENT ON COLUMN ages.end_offset IS 'Where the age ends.';
COMMENT ON COLUMN ages.in_title IS 'True if those offsets are in the title.';

CREATE TABLE conditions (
    condition_id BIGINT PRIMARY KEY,
    article_id BIGINT NOT NULL,
    words VARCHAR NOT NULL,
    name VARCHAR NOT NULL,
    start_offset INTEGER NOT NULL,
    end_offset INTEGER NOT NULL,
    in_title BOOLEAN NOT NULL
);
COMMENT ON TABLE conditions IS 'Conditions that all of a trial''s participants share.';
COMMENT ON COLUMN conditions.condition_id IS 'Key.';
COMMENT ON COLUMN conditions.article_id IS 'The article.';
COMMENT ON COLUMN conditions.words IS 'The condition in the abstract''s words.';
COMMENT ON COLUMN conditions.name IS 'Normalised name.';
COMMENT ON COLUMN conditions.start_offset IS 'Where the condition starts in the abstract.';
COMMENT ON COLUMN conditions.end_offset IS 'Where the condition ends.';
COMMENT ON COLUMN conditions.in_title IS 'True if those offsets are in the title.';

CREATE TABLE groups (
    group_id BIGINT PRIMARY KEY,
    article_id BIGINT NOT NULL,
    words VARCHAR NOT NULL,
    name VARCHAR NOT NULL,
    agents VARCHAR NOT NULL,
    drug_classes VARCHAR[] NOT NULL,
    role VARCHAR NOT NULL,
    kind VARCHAR NOT NULL,
    size BIGINT,
    start_offset INTEGER NOT NULL,
    end_offset INTEGER NOT NULL,
    in_title BOOLEAN NOT NULL,
    size_start INTEGER,
    size_end INTEGER,
    terms VARCHAR NOT NULL
);
COMMENT ON TABLE groups IS 'The groups (arms) of a trial.';
COMMENT ON COLUMN groups.group_id IS 'Key.';
COMMENT ON COLUMN groups.article_id IS 'The article.';
COMMENT ON COLUMN groups.words IS 'What the group got, in the abstract''s words, with abbreviations spelled out.';
COMMENT ON COLUMN groups.name IS 'Normalised name. Doses and regimens stay distinct.';
COMMENT ON COLUMN groups.agents IS 'The drugs given, without dose or route and joined by '' + ''; else the name.';
COMMENT ON COLUMN groups.drug_classes IS 'Classes of those drugs, such as beta-blocker.';
COMMENT ON COLUMN groups.role IS 'experimental or control.';
COMMENT ON COLUMN groups.kind IS 'placebo, usual care or active.';
COMMENT ON COLUMN groups.size IS 'Number of participants, where the abstract states it.';
COMMENT ON COLUMN groups.start_offset IS 'Where the group''s name starts in the abstract.';
COMMENT ON COLUMN groups.end_offset IS 'Where the group''s name ends.';
COMMENT ON COLUMN groups.in_title IS 'True if those offsets are in the title.';
COMMENT ON COLUMN groups.size_start IS 'Where the size starts in the abstract.';
COMMENT ON COLUMN groups.size_end IS 'Where the size ends.';
COMMENT ON COLUMN groups.terms IS 'Search keys of the words, name and classes, for matches().';

CREATE TABLE outcomes (
    outcome_id BIGINT PRIMARY KEY,
    article_id BIGINT NOT NULL,
    words VARCHAR NOT NULL,
    name VARCHAR NOT NULL,
    polarity VARCHAR NOT NULL,
    orientation VARCHAR NOT NULL,
    is_primary BOOLEAN NOT NULL,
    sort_level INTEGER,
    start_offset INTEGER NOT NULL,
    end_offset INTEGER NOT NULL,
    in_title BOOLEAN NOT NULL,
    terms VARCHAR NOT NULL
);
COMMENT ON TABLE outcomes IS 'Every outcome that a trial''s abstract names, with or without numbers.';
COMMENT ON COLUMN outcomes.outcome_id IS 'Key.';
COMMENT ON COLUMN outcomes.article_id IS 'The article.';
COMMENT ON COLUMN outcomes.words IS 'The outcome in the abstract''s words, spelled out.';
COMMENT ON COLUMN outcomes.name IS 'Normalised name.';
COMMENT ON COLUMN outcomes.polarity IS 'Whether the thing counted is good, bad, neutral or unknown.';
COMMENT ON COLUMN outcomes.orientation IS 'patient (death, illness, symptoms) or disease (a surrogate).';
COMMENT ON COLUMN outcomes.is_primary IS 'True if the abstract calls it the primary outcome.';
COMMENT ON COLUMN outcomes.sort_level IS 'SORT level of evidence for this outcome, 1 (best) to 3.';
COMMENT ON COLUMN outcomes.start_offset IS 'Where the outcome starts in the abstract.';
COMMENT ON COLUMN outcomes.end_offset IS 'Where the outcome ends.';
COMMENT ON COLUMN outcomes.in_title IS 'True if those offsets are in the title.';
COMMENT ON COLUMN outcomes.terms IS 'Search keys of the words and name, for matches().';

CREATE TABLE mentions (
    article_id BIGINT NOT NULL,
    kind VARCHAR NOT NULL,
    group_id BIGINT,
    outcome_id BIGINT,
    start_offset INTEGER NOT NULL,
    end_offset INTEGER NOT NULL,
    in_title BOOLEAN NOT NULL
);
COMMENT ON TABLE mentions IS 'Each place where an abstract refers to a group or an outcome.';
COMMENT ON COLUMN mentions.article_id IS 'The article.';
COMMENT ON COLUMN mentions.kind IS 'group or outcome.';
COMMENT ON COLUMN mentions.group_id IS 'The group referred to.';
COMMENT ON COLUMN mentions.outcome_id IS 'The outcome referred to.';
COMMENT ON COLUMN mentions.start_offset IS 'Where the mention starts in the abstract.';
COMMENT ON COLUMN mentions.end_offset IS 'Where the mention ends.';
COMMENT ON COLUMN mentions.in_title IS 'True if those offsets are in the title.';

CREATE TABLE results (
    result_id BIGINT PRIMARY KEY,
    article_id BIGINT NOT NULL,
    outcome_id BIGINT NOT NULL,
    timepoint VARCHAR,
    timepoint_days DOUBLE,
    subgroup VARCHAR,
    analysis VARCHAR,
    basis VARCHAR NOT NULL,
    counts_people BOOLEAN NOT NULL,
    sentence VARCHAR NOT NULL,
    start_offset INTEGER NOT NULL,
    end_offset INTEGER NOT NULL,
    timepoint_start INTEGER,
    timepoint_end INTEGER,
    subgroup_start INTEGER,
    subgroup_end INTEGER,
    subgroup_in_title BOOLEAN
);
COMMENT ON TABLE results IS 'One outcome at one time in one population.';
COMMENT ON COLUMN results.result_id IS 'Key.';
COMMENT ON COLUMN results.article_id IS 'The article.';
COMMENT ON COLUMN results.outcome_id IS 'The outcome.';
COMMENT ON COLUMN results.timepoint IS 'The time point given for this result; NULL if there is only the trial''s follow-up.';
COMMENT ON COLUMN results.timepoint_days IS 'That time in days.';
COMMENT ON COLUMN results.subgroup IS 'The subgroup; NULL for the whole trial.';
COMMENT ON COLUMN results.analysis IS 'intention-to-treat or per-protocol, where stated.';
COMMENT ON COLUMN results.basis IS 'What the figures are: proportion, survival curve or adjusted.';
COMMENT ON COLUMN results.counts_people IS 'False for counts of eyes, lesions or cycles.';
COMMENT ON COLUMN results.sentence IS 'The words that the numbers came from.';
COMMENT ON COLUMN results.start_offset IS 'Where the sentence starts in the abstract.';
COMMENT ON COLUMN results.end_offset IS 'Where the sentence ends.';
COMMENT ON COLUMN results.timepoint_start IS 'Where the time point starts in the abstract.';
COMMENT ON COLUMN results.timepoint_end IS 'Where the time point ends.';
COMMENT ON COLUMN results.subgroup_start IS 'Where the subgroup starts in the abstract.';
COMMENT ON COLUMN results.subgroup_end IS 'Where the subgroup ends.';
COMMENT ON COLUMN results.subgroup_in_title IS 'True if those offsets are in the title.';

CREATE TABLE measurements (
    measurement_id BIGINT PRIMARY KEY,
    article_id BIGINT NOT NULL,
    result_id BIGINT NOT NULL,
    group_id BIGINT NOT NULL,
    events BIGINT,
    total BIGINT,
    percent DOUBLE,
    words VARCHAR NOT NULL,
    start_offset INTEGER NOT NULL,
    end_offset INTEGER NOT NULL,
    total_start INTEGER,
    total_end INTEGER
);
COMMENT ON TABLE measurements IS 'One group''s figures for one result. Every number is stated in the abstract; none is worked out.';
COMMENT ON COLUMN measurements.measurement_id IS 'Key.';
COMMENT ON COLUMN measurements.article_id IS 'The article.';
COMMENT ON COLUMN measurements.result_id IS 'The result.';
COMMENT ON COLUMN measurements.group_id IS 'The group.';
COMMENT ON COLUMN measurements.events IS 'Number with the outcome.';
COMMENT ON COLUMN measurements.total IS 'Number at risk: the one beside the figure, or else the group''s size.';
COMMENT ON COLUMN measurements.percent IS 'Percentage with the outcome, 0 to 100.';
COMMENT ON COLUMN measurements.words IS 'The figure as written.';
COMMENT ON COLUMN measurements.start_offset IS 'Where the figure starts in the abstract.';
COMMENT ON COLUMN measurements.end_offset IS 'Where the figure ends.';
COMMENT ON COLUMN measurements.total_start IS 'Where the total starts in the abstract.';
COMMENT ON COLUMN measurements.total_end IS 'Where the total ends.';

CREATE TABLE contrasts (
    contrast_id BIGINT PRIMARY KEY,
    article_id BIGINT NOT NULL,
    result_id BIGINT NOT NULL,
    first_group_id BIGINT NOT NULL,
    second_group_id BIGINT NOT NULL,
    confidence DOUBLE NOT NULL
);
COMMENT ON TABLE contrasts IS 'The pairs of groups compared within a result. The view comparisons adds their figures and statistics.';
COMMENT ON COLUMN contrasts.contrast_id IS 'Key.';
COMMENT ON COLUMN contrasts.article_id IS 'The article.';
COMMENT ON COLUMN contrasts.result_id IS 'The result.';
COMMENT ON COLUMN contrasts.first_group_id IS 'One group.';
COMMENT ON COLUMN contrasts.second_group_id IS 'The other group: the control, if either is one.';
COMMENT ON COLUMN contrasts.confidence IS 'Calibrated probability that the whole comparison is right.';

CREATE TABLE effects (
    effect_id BIGINT PRIMARY KEY,
    article_id BIGINT NOT NULL,
    result_id BIGINT NOT NULL,
    contrast_id BIGINT,
    kind VARCHAR,
    value DOUBLE,
    low DOUBLE,
    high DOUBLE,
    level DOUBLE,
    p_relation VARCHAR,
    p_value DOUBLE,
    for_noninferiority BOOLEAN NOT NULL,
    words VARCHAR NOT NULL,
    start_offset INTEGER NOT NULL,
    end_offset INTEGER NOT NULL
);
COMMENT ON TABLE effects IS 'Statistics that an abstract reports itself: ratios, differences, NNTs and P values.';
COMMENT ON COLUMN effects.effect_id IS 'Key.';
COMMENT ON COLUMN effects.article_id IS 'The article.';
COMMENT ON COLUMN effects.result_id IS 'The result.';
COMMENT ON COLUMN effects.contrast_id IS 'The pair of groups; NULL if it belongs to no one pair.';
COMMENT ON COLUMN effects.kind IS 'hazard, risk, odds or rate ratio, risk difference, relative risk reduction, NNT or NNH; NULL for a P value alone.';
COMMENT ON COLUMN effects.value IS 'The estimate. A difference or reduction is a fraction, signed as written.';
COMMENT ON COLUMN effects.low IS 'Lower limit of its interval.';
COMMENT ON COLUMN effects.high IS 'Upper limit of its interval.';
COMMENT ON COLUMN effects.level IS 'Level of the interval, such as 0.95.';
COMMENT ON COLUMN effects.p_relation IS '<, = or >. ''Not significant'' is > 0.05.';
COMMENT ON COLUMN effects.p_value IS 'The P value or its bound.';
COMMENT ON COLUMN effects.for_noninferiority IS 'True if the P value tests a margin, and so does not show a difference.';
COMMENT ON COLUMN effects.words IS 'The statistic as written.';
COMMENT ON COLUMN effects.start_offset IS 'Where the statistic starts in the abstract.';
COMMENT ON COLUMN effects.end_offset IS 'Where the statistic ends.';
