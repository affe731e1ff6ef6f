-- The search index, and the saved answers. An answer holds its own copy of everything it shows, in plain columns,
-- so that it reads the same from DuckDB and from the site's SQLite snapshot.

CREATE TABLE terms (
    article_id BIGINT NOT NULL,
    term VARCHAR NOT NULL,
    weight FLOAT NOT NULL
);
COMMENT ON TABLE terms IS 'The search index: one row per article and word stem.';
COMMENT ON COLUMN terms.article_id IS 'The article.';
COMMENT ON COLUMN terms.term IS 'Stem of a word in its title, abstract or MeSH headings.';
COMMENT ON COLUMN terms.weight IS 'The term-frequency part of BM25; words of the title count three times.';

CREATE TABLE questions (
    question_id BIGINT PRIMARY KEY,
    question VARCHAR NOT NULL,
    question_type VARCHAR NOT NULL,
    population VARCHAR,
    intervention VARCHAR,
    comparator VARCHAR,
    outcome VARCHAR,
    bottom_line VARCHAR NOT NULL,
    found INTEGER NOT NULL,
    included INTEGER NOT NULL,
    excluded INTEGER NOT NULL,
    answered_at VARCHAR NOT NULL
);
COMMENT ON TABLE questions IS 'Clinical questions that have been asked, each with its latest answer.';
COMMENT ON COLUMN questions.question_id IS 'Key. Asking the same question again keeps it.';
COMMENT ON COLUMN questions.question IS 'The question as it was asked.';
COMMENT ON COLUMN questions.question_type IS 'Treatment, prevention, screening, harm, cause, diagnosis or prognosis.';
COMMENT ON COLUMN questions.population IS 'The patients that the question names.';
COMMENT ON COLUMN questions.intervention IS 'The treatment, test or exposure that it names.';
COMMENT ON COLUMN questions.comparator IS 'What that is compared with, if the question says.';
COMMENT ON COLUMN questions.outcome IS 'The outcome that it names.';
COMMENT ON COLUMN questions.bottom_line IS 'The answer in a sentence or two.';
COMMENT ON COLUMN questions.found IS 'Articles that the search found.';
COMMENT ON COLUMN questions.included IS 'Those kept as evidence.';
COMMENT ON COLUMN questions.excluded IS 'Those left out.';
COMMENT ON COLUMN questions.answered_at IS 'When it was last answered (UTC).';

CREATE TABLE question_choices (
    question_id BIGINT NOT NULL,
    pmid BIGINT NOT NULL,
    included BOOLEAN NOT NULL
);
COMMENT ON TABLE question_choices IS 'Articles chosen or dropped by hand. They hold whenever the answer is refreshed.';
COMMENT ON COLUMN question_choices.question_id IS 'The question.';
COMMENT ON COLUMN question_choices.pmid IS 'The article.';
COMMENT ON COLUMN question_choices.included IS 'True for --pmid, false for --exclude.';

CREATE TABLE question_articles (
    question_id BIGINT NOT NULL,
    rank INTEGER NOT NULL,
    included BOOLEAN NOT NULL,
    reason VARCHAR,
    article_id BIGINT NOT NULL,
    pmid BIGINT,
    label VARCHAR NOT NULL,
    title VARCHAR NOT NULL,
    design VARCHAR NOT NULL,
    level INTEGER,
    population VARCHAR,
    participants BIGINT,
    authors VARCHAR,
    journal VARCHAR,
    year INTEGER,
    volume VARCHAR,
    issue VARCHAR,
    pages VARCHAR,
    doi VARCHAR,
    score DOUBLE NOT NULL
);
COMMENT ON TABLE question_articles IS 'The articles found for a question, with their citations as they then stood.';
COMMENT ON COLUMN question_articles.question_id IS 'The question.';
COMMENT ON COLUMN question_articles.rank IS 'Place in the answer, from 1: included articles first, best first.';
COMMENT ON COLUMN question_articles.included IS 'Whether it is part of the evidence.';
COMMENT ON COLUMN question_articles.reason IS 'Why it was excluded.';
COMMENT ON COLUMN question_articles.article_id IS 'The article.';
COMMENT ON COLUMN question_articles.pmid IS 'PubMed identifier.';
COMMENT ON COLUMN question_articles.label IS 'Short name: the trial''s acronym or first author, and the year.';
COMMENT ON COLUMN question_articles.title IS 'Title.';
COMMENT ON COLUMN question_articles.design IS 'Study design.';
COMMENT ON COLUMN question_articles.level IS 'SORT level of the study for this question, 1 (best) to 3.';
COMMENT ON COLUMN question_articles.population IS 'Who was studied.';
COMMENT ON COLUMN question_articles.participants IS 'How many were studied.';
COMMENT ON COLUMN question_articles.authors IS 'Authors, separated by semicolons.';
COMMENT ON COLUMN question_articles.journal IS 'Journal.';
COMMENT ON COLUMN question_articles.year IS 'Year of publication.';
COMMENT ON COLUMN question_articles.volume IS 'Volume.';
COMMENT ON COLUMN question_articles.issue IS 'Issue.';
COMMENT ON COLUMN question_articles.pages IS 'Pages.';
COMMENT ON COLUMN question_articles.doi IS 'Digital object identifier.';
COMMENT ON COLUMN question_articles.score IS 'BM25 score for the question.';

CREATE TABLE summary_sentences (
    question_id BIGINT NOT NULL,
    article_id BIGINT NOT NULL,
    pmid BIGINT,
    position INTEGER NOT NULL,
    sentence VARCHAR NOT NULL
);
COMMENT ON TABLE summary_sentences IS 'Up to three sentences of each article, chosen for the question.';
COMMENT ON COLUMN summary_sentences.question_id IS 'The question.';
COMMENT ON COLUMN summary_sentences.article_id IS 'The article.';
COMMENT ON COLUMN summary_sentences.pmid IS 'PubMed identifier.';
COMMENT ON COLUMN summary_sentences.position IS 'Place in the summary, from 1.';
COMMENT ON COLUMN summary_sentences.sentence IS 'The sentence, as the abstract has it.';

CREATE TABLE recommendations (
    question_id BIGINT NOT NULL,
    position INTEGER NOT NULL,
    intervention VARCHAR,
    comparator VARCHAR,
    outcome VARCHAR,
    direction VARCHAR,
    verdict VARCHAR,
    sor_grade VARCHAR NOT NULL,
    statement VARCHAR NOT NULL,
    reasons VARCHAR NOT NULL
);
COMMENT ON TABLE recommendations IS 'The verdict and SORT grade for one intervention, comparator and outcome.';
COMMENT ON COLUMN recommendations.question_id IS 'The question.';
COMMENT ON COLUMN recommendations.position IS 'Place in the answer; 1 is closest to the question.';
COMMENT ON COLUMN recommendations.intervention IS 'The treatment, test or exposure.';
COMMENT ON COLUMN recommendations.comparator IS 'What it was compared with.';
COMMENT ON COLUMN recommendations.outcome IS 'The outcome.';
COMMENT ON COLUMN recommendations.direction IS 'Of the outcome, with the intervention: higher, lower, no difference or uncertain.';
COMMENT ON COLUMN recommendations.verdict IS 'Favoured, non-inferior, no difference shown, less effective, harmful, conflicting or insufficient. NULL for diagnosis and prognosis.';
COMMENT ON COLUMN recommendations.sor_grade IS 'SORT strength of recommendation, A to C. It grades the evidence, whichever way that points.';
COMMENT ON COLUMN recommendations.statement IS 'The verdict in a sentence.';
COMMENT ON COLUMN recommendations.reasons IS 'Reasons for the verdict and the grade, one a line.';

CREATE TABLE findings (
    question_id BIGINT NOT NULL,
    recommendation INTEGER NOT NULL,
    position INTEGER NOT NULL,
    is_harm BOOLEAN NOT NULL,
    article_id BIGINT NOT NULL,
    pmid BIGINT,
    label VARCHAR NOT NULL,
    design VARCHAR NOT NULL,
    level INTEGER NOT NULL,
    participants BIGINT,
    treatment VARCHAR,
    comparator VARCHAR,
    outcome VARCHAR,
    timepoint VARCHAR,
    direction VARCHAR,
    benefit VARCHAR NOT NULL,
    basis VARCHAR NOT NULL,
    confidence DOUBLE,
    sentence VARCHAR,
    treatment_events BIGINT,
    treatment_total BIGINT,
    treatment_risk DOUBLE,
    comparator_events BIGINT,
    comparator_total BIGINT,
    comparator_risk DOUBLE,
    arr DOUBLE,
    arr_low DOUBLE,
    arr_high DOUBLE,
    nnt BIGINT,
    nnh BIGINT,
    nnt_interval VARCHAR,
    interval_approximate BOOLEAN NOT NULL,
    reported VARCHAR,
    note VARCHAR,
    risk_ratio DOUBLE,
    risk_ratio_low DOUBLE,
    risk_ratio_high DOUBLE,
    pooled_weight DOUBLE
);
COMMENT ON TABLE findings IS 'The evidence table: what each article says of a recommendation''s outcome, and of harms.';
COMMENT ON COLUMN findings.question_id IS 'The question.';
COMMENT ON COLUMN findings.recommendation IS 'Position of the recommendation.';
COMMENT ON COLUMN findings.position IS 'Place among its findings, from 1.';
COMMENT ON COLUMN findings.is_harm IS 'True for another outcome that was significantly worse with the intervention.';
COMMENT ON COLUMN findings.article_id IS 'The article.';
COMMENT ON COLUMN findings.pmid IS 'PubMed identifier.';
COMMENT ON COLUMN findings.label IS 'Short name of the article.';
COMMENT ON COLUMN findings.design IS 'Study design.';
COMMENT ON COLUMN findings.level IS 'SORT level for this outcome, 1 (best) to 3.';
COMMENT ON COLUMN findings.participants IS 'Size of the study.';
COMMENT ON COLUMN findings.treatment IS 'The group that got the intervention.';
COMMENT ON COLUMN findings.comparator IS 'The group that it is compared with.';
COMMENT ON COLUMN findings.outcome IS 'The outcome; with numbers, the thing counted.';
COMMENT ON COLUMN findings.timepoint IS 'When it was measured.';
COMMENT ON COLUMN findings.direction IS 'Of the recommendation''s outcome: higher, lower or no difference.';
COMMENT ON COLUMN findings.benefit IS 'How the intervention did: better, worse, no difference or unknown.';
COMMENT ON COLUMN findings.basis IS 'What was read: the numbers, the words, or only the design.';
COMMENT ON COLUMN findings.confidence IS 'Probability that the numbers, or the reading of the words, are right.';
COMMENT ON COLUMN findings.sentence IS 'The sentence that it comes from.';
COMMENT ON COLUMN findings.treatment_events IS 'People with the outcome in the treatment group.';
COMMENT ON COLUMN findings.treatment_total IS 'Size of the treatment group.';
COMMENT ON COLUMN findings.treatment_risk IS 'Risk, from 0 to 1, in the treatment group.';
COMMENT ON COLUMN findings.comparator_events IS 'People with the outcome in the comparator group.';
COMMENT ON COLUMN findings.comparator_total IS 'Size of the comparator group.';
COMMENT ON COLUMN findings.comparator_risk IS 'Risk, from 0 to 1, in the comparator group.';
COMMENT ON COLUMN findings.arr IS 'Absolute risk reduction; positive when the treatment did better.';
COMMENT ON COLUMN findings.arr_low IS 'Lower 95% limit of the ARR.';
COMMENT ON COLUMN findings.arr_high IS 'Upper 95% limit of the ARR.';
COMMENT ON COLUMN findings.nnt IS 'Number needed to treat.';
COMMENT ON COLUMN findings.nnh IS 'Number needed to harm.';
COMMENT ON COLUMN findings.nnt_interval IS '95% interval of the number needed.';
COMMENT ON COLUMN findings.interval_approximate IS 'True if the interval rests on a survival-curve or adjusted percentage.';
COMMENT ON COLUMN findings.reported IS 'The statistics that the abstract reports itself.';
COMMENT ON COLUMN findings.note IS 'Why it does not count towards the verdict; NULL if it does.';
COMMENT ON COLUMN findings.risk_ratio IS 'Risk ratio as it entered the pooled result; NULL if not pooled.';
COMMENT ON COLUMN findings.risk_ratio_low IS 'Its lower 95% limit.';
COMMENT ON COLUMN findings.risk_ratio_high IS 'Its upper 95% limit.';
COMMENT ON COLUMN findings.pooled_weight IS 'Its share of the pooled result, from 0 to 1.';

CREATE TABLE pooled_results (
    question_id BIGINT NOT NULL,
    recommendation INTEGER NOT NULL,
    outcome VARCHAR NOT NULL,
    polarity VARCHAR NOT NULL,
    trials INTEGER NOT NULL,
    eligible INTEGER NOT NULL,
    participants BIGINT NOT NULL,
    risk_ratio DOUBLE NOT NULL,
    low DOUBLE NOT NULL,
    high DOUBLE NOT NULL,
    tau_squared DOUBLE NOT NULL,
    i_squared DOUBLE NOT NULL,
    control_risk DOUBLE NOT NULL,
    arr DOUBLE NOT NULL,
    arr_low DOUBLE NOT NULL,
    arr_high DOUBLE NOT NULL,
    nnt BIGINT,
    nnh BIGINT,
    nnt_interval VARCHAR,
    shortest_days DOUBLE,
    longest_days DOUBLE
);
COMMENT ON TABLE pooled_results IS 'Random-effects risk ratios (REML, Hartung-Knapp) of three or more like trials.';
COMMENT ON COLUMN pooled_results.question_id IS 'The question.';
COMMENT ON COLUMN pooled_results.recommendation IS 'Position of the recommendation.';
COMMENT ON COLUMN pooled_results.outcome IS 'The thing counted. Survival is turned into death.';
COMMENT ON COLUMN pooled_results.polarity IS 'Whether that is good or bad.';
COMMENT ON COLUMN pooled_results.trials IS 'Trials pooled.';
COMMENT ON COLUMN pooled_results.eligible IS 'Trials that report the outcome, pooled or not.';
COMMENT ON COLUMN pooled_results.participants IS 'People in the pooled groups.';
COMMENT ON COLUMN pooled_results.risk_ratio IS 'Pooled risk ratio.';
COMMENT ON COLUMN pooled_results.low IS 'Its lower 95% limit.';
COMMENT ON COLUMN pooled_results.high IS 'Its upper 95% limit.';
COMMENT ON COLUMN pooled_results.tau_squared IS 'Variance between trials of the log risk ratio.';
COMMENT ON COLUMN pooled_results.i_squared IS 'Share of the variation that is beyond chance, from 0 to 1.';
COMMENT ON COLUMN pooled_results.control_risk IS 'Median risk of the control groups.';
COMMENT ON COLUMN pooled_results.arr IS 'Absolute risk reduction at that risk.';
COMMENT ON COLUMN pooled_results.arr_low IS 'Its lower 95% limit.';
COMMENT ON COLUMN pooled_results.arr_high IS 'Its upper 95% limit.';
COMMENT ON COLUMN pooled_results.nnt IS 'Number needed to treat at that risk.';
COMMENT ON COLUMN pooled_results.nnh IS 'Number needed to harm at that risk.';
COMMENT ON COLUMN pooled_results.nnt_interval IS '95% interval of the number needed.';
COMMENT ON COLUMN pooled_results.shortest_days IS 'Shortest time to the outcome among the trials.';
COMMENT ON COLUMN pooled_results.longest_days IS 'Longest time to the outcome among the trials.';

CREATE SEQUENCE question_ids;

CREATE TABLE revised_citations (article_id BIGINT NOT NULL);
COMMENT ON TABLE revised_citations IS 'Internal: articles that have changed since a saved answer cited them.';
COMMENT ON COLUMN revised_citations.article_id IS 'The article.';
