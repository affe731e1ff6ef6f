-- What reviewers have confirmed, edited, added or rejected. A correction holds a whole comparison and quotes the words
-- it came from, so it depends on no extracted row. Loading and re-extracting only bring its offsets up to date.

CREATE TABLE corrections (
    correction_id BIGINT PRIMARY KEY,
    article_id BIGINT NOT NULL,
    pmid BIGINT,
    doi VARCHAR,
    action VARCHAR NOT NULL CHECK (action IN ('confirm', 'edit', 'add', 'reject')),
    reviewer VARCHAR NOT NULL,
    reviewed_at TIMESTAMP NOT NULL,
    note VARCHAR,
    abstract_changed BOOLEAN NOT NULL,
    abstract_md5 VARCHAR NOT NULL,
    result_key VARCHAR NOT NULL,
    carried_from VARCHAR,
    confidence DOUBLE NOT NULL,
    sentence VARCHAR NOT NULL,
    treatment_quote VARCHAR,
    treatment_at INTEGER,
    comparator_quote VARCHAR,
    comparator_at INTEGER,
    sentence_start INTEGER,
    sentence_end INTEGER,
    treatment_start INTEGER,
    treatment_end INTEGER,
    comparator_start INTEGER,
    comparator_end INTEGER,
    outcome VARCHAR NOT NULL,
    polarity VARCHAR NOT NULL,
    orientation VARCHAR NOT NULL,
    is_primary BOOLEAN NOT NULL,
    timepoint VARCHAR,
    timepoint_days DOUBLE,
    subgroup VARCHAR,
    analysis VARCHAR,
    basis VARCHAR NOT NULL,
    counts_people BOOLEAN NOT NULL,
    treatment VARCHAR NOT NULL,
    treatment_events BIGINT,
    treatment_total BIGINT,
    treatment_percent DOUBLE,
    comparator VARCHAR NOT NULL,
    comparator_role VARCHAR NOT NULL,
    comparator_events BIGINT,
    comparator_total BIGINT,
    comparator_percent DOUBLE,
    reported_kind VARCHAR,
    reported_value DOUBLE,
    reported_low DOUBLE,
    reported_high DOUBLE,
    reported_level DOUBLE,
    reported_p VARCHAR,
    reported_significant BOOLEAN,
    outcome_name VARCHAR,
    outcome_terms VARCHAR,
    treatment_name VARCHAR,
    treatment_agents VARCHAR,
    treatment_terms VARCHAR,
    comparator_name VARCHAR,
    comparator_kind VARCHAR,
    comparator_terms VARCHAR
);
COMMENT ON TABLE corrections IS 'Results that a reviewer has confirmed, edited, added or rejected. They win over extraction.';
COMMENT ON COLUMN corrections.correction_id IS 'Key.';
COMMENT ON COLUMN corrections.article_id IS 'The article. The correction stays if the article is deleted.';
COMMENT ON COLUMN corrections.pmid IS 'PubMed identifier, by which the article is found again.';
COMMENT ON COLUMN corrections.doi IS 'Digital object identifier, by which the article is found again.';
COMMENT ON COLUMN corrections.action IS 'confirm, edit, add or reject.';
COMMENT ON COLUMN corrections.reviewer IS 'Who made the correction.';
COMMENT ON COLUMN corrections.reviewed_at IS 'When it was made (UTC).';
COMMENT ON COLUMN corrections.note IS 'The reviewer''s remark.';
COMMENT ON COLUMN corrections.abstract_changed IS 'True if the abstract is no longer the one that the reviewer read.';
COMMENT ON COLUMN corrections.abstract_md5 IS 'Digest of the abstract that the reviewer read.';
COMMENT ON COLUMN corrections.result_key IS 'Digest of the article and the quoted text, by which forms and review sheets name the result.';
COMMENT ON COLUMN corrections.carried_from IS 'Key of the corrected result that shares a group''s figure with this one, if nobody reviewed this one itself.';
COMMENT ON COLUMN corrections.confidence IS '1, or the extractor''s own confidence where a figure was only carried over.';
COMMENT ON COLUMN corrections.sentence IS 'The words that the numbers came from, as the reviewer read them.';
COMMENT ON COLUMN corrections.treatment_quote IS 'The treatment group''s figure as written.';
COMMENT ON COLUMN corrections.treatment_at IS 'Where that figure starts in the quoted sentence.';
COMMENT ON COLUMN corrections.comparator_quote IS 'The comparator group''s figure as written.';
COMMENT ON COLUMN corrections.comparator_at IS 'Where that figure starts in the quoted sentence.';
COMMENT ON COLUMN corrections.sentence_start IS 'Where the sentence now starts in the abstract; NULL if it is gone.';
COMMENT ON COLUMN corrections.sentence_end IS 'Where it ends.';
COMMENT ON COLUMN corrections.treatment_start IS 'Where the treatment group''s figure now starts in the abstract.';
COMMENT ON COLUMN corrections.treatment_end IS 'Where it ends.';
COMMENT ON COLUMN corrections.comparator_start IS 'Where the comparator group''s figure now starts in the abstract.';
COMMENT ON COLUMN corrections.comparator_end IS 'Where it ends.';
COMMENT ON COLUMN corrections.outcome IS 'The thing counted, spelled out.';
COMMENT ON COLUMN corrections.polarity IS 'Whether the thing counted is good, bad, neutral or unknown.';
COMMENT ON COLUMN corrections.orientation IS 'patient (death, illness, symptoms) or disease (a surrogate).';
COMMENT ON COLUMN corrections.is_primary IS 'True for a primary outcome.';
COMMENT ON COLUMN corrections.timepoint IS 'When it was counted.';
COMMENT ON COLUMN corrections.timepoint_days IS 'That time in days.';
COMMENT ON COLUMN corrections.subgroup IS 'The subgroup; NULL for the whole trial.';
COMMENT ON COLUMN corrections.analysis IS 'intention-to-treat or per-protocol, where stated.';
COMMENT ON COLUMN corrections.basis IS 'What the figures are: proportion, survival curve or adjusted.';
COMMENT ON COLUMN corrections.counts_people IS 'False for counts of eyes, lesions or cycles.';
COMMENT ON COLUMN corrections.treatment IS 'The treatment group.';
COMMENT ON COLUMN corrections.treatment_events IS 'Number with the outcome in the treatment group.';
COMMENT ON COLUMN corrections.treatment_total IS 'Number at risk in the treatment group.';
COMMENT ON COLUMN corrections.treatment_percent IS 'Percentage stated for the treatment group.';
COMMENT ON COLUMN corrections.comparator IS 'The comparator group.';
COMMENT ON COLUMN corrections.comparator_role IS 'control, or experimental in a trial with no control.';
COMMENT ON COLUMN corrections.comparator_events IS 'Number with the outcome in the comparator group.';
COMMENT ON COLUMN corrections.comparator_total IS 'Number at risk in the comparator group.';
COMMENT ON COLUMN corrections.comparator_percent IS 'Percentage stated for the comparator group.';
COMMENT ON COLUMN corrections.reported_kind IS 'Kind of estimate that the abstract itself gives, such as hazard ratio.';
COMMENT ON COLUMN corrections.reported_value IS 'That estimate.';
COMMENT ON COLUMN corrections.reported_low IS 'Lower limit of its interval.';
COMMENT ON COLUMN corrections.reported_high IS 'Upper limit of its interval.';
COMMENT ON COLUMN corrections.reported_level IS 'Level of that interval, such as 0.95.';
COMMENT ON COLUMN corrections.reported_p IS 'The abstract''s P value, such as < 0.001.';
COMMENT ON COLUMN corrections.reported_significant IS 'What the abstract''s own interval and P value show; NULL if they cannot tell.';
COMMENT ON COLUMN corrections.outcome_name IS 'Normalised name of the outcome.';
COMMENT ON COLUMN corrections.outcome_terms IS 'Search keys of the outcome, for matches().';
COMMENT ON COLUMN corrections.treatment_name IS 'Normalised name of the treatment.';
COMMENT ON COLUMN corrections.treatment_agents IS 'Its drugs, without dose or route.';
COMMENT ON COLUMN corrections.treatment_terms IS 'Search keys of the treatment, for matches().';
COMMENT ON COLUMN corrections.comparator_name IS 'Normalised name of the comparator.';
COMMENT ON COLUMN corrections.comparator_kind IS 'placebo, usual care or active.';
COMMENT ON COLUMN corrections.comparator_terms IS 'Search keys of the comparator, for matches().';
