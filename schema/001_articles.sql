-- The bibliographic records, and what is worked out for every one of them.
-- Offsets count characters from 0, end excluded, in articles.abstract (or in the title where in_title is true).
-- There are no foreign keys: DuckDB's forbid replacing a parent and its children in one transaction.

CREATE TABLE acres_meta (
    format_version INTEGER NOT NULL,
    loaded_at TIMESTAMP,
    studies_linked BOOLEAN NOT NULL
);
INSERT INTO acres_meta VALUES (0, NULL, true);
COMMENT ON TABLE acres_meta IS 'One row that describes the database file itself.';
COMMENT ON COLUMN acres_meta.format_version IS 'Number of the last migration applied.';
COMMENT ON COLUMN acres_meta.loaded_at IS 'When articles were last added, replaced or deleted (UTC).';
COMMENT ON COLUMN acres_meta.studies_linked IS 'False while articles have been loaded but not yet linked into studies.';

CREATE TABLE articles (
    article_id BIGINT PRIMARY KEY,
    pmid BIGINT,
    doi VARCHAR,
    title VARCHAR NOT NULL,
    abstract VARCHAR NOT NULL,
    authors VARCHAR[] NOT NULL,
    journal VARCHAR,
    year INTEGER,
    volume VARCHAR,
    issue VARCHAR,
    pages VARCHAR,
    publication_types VARCHAR[] NOT NULL,
    mesh VARCHAR[] NOT NULL,
    registry_ids VARCHAR[] NOT NULL,
    retracted BOOLEAN NOT NULL,
    study_id BIGINT NOT NULL,
    acronym VARCHAR,
    design VARCHAR NOT NULL,
    design_basis VARCHAR,
    blinding VARCHAR,
    cluster BOOLEAN NOT NULL,
    crossover BOOLEAN NOT NULL,
    noninferiority BOOLEAN NOT NULL,
    secondary_report BOOLEAN NOT NULL,
    participants BIGINT,
    quality VARCHAR,
    quality_reasons VARCHAR[] NOT NULL,
    sort_level INTEGER,
    copyright VARCHAR,
    sections STRUCT(label VARCHAR, start_offset INTEGER, end_offset INTEGER)[] NOT NULL,
    format VARCHAR NOT NULL,
    version INTEGER NOT NULL,
    revised VARCHAR,
    extractor_version VARCHAR NOT NULL,
    title_key BIGINT
);
COMMENT ON TABLE articles IS 'One row per article, however many files or databases it came from.';
COMMENT ON COLUMN articles.article_id IS 'Key. It is the PMID if the article first came with one, and never changes.';
COMMENT ON COLUMN articles.pmid IS 'PubMed identifier, if the article has one.';
COMMENT ON COLUMN articles.doi IS 'Digital object identifier, in lower case.';
COMMENT ON COLUMN articles.title IS 'Title.';
COMMENT ON COLUMN articles.abstract IS 'The whole abstract, one line a section; empty if there is none.';
COMMENT ON COLUMN articles.authors IS 'Authors, in order.';
COMMENT ON COLUMN articles.journal IS 'Journal, or the book for a chapter.';
COMMENT ON COLUMN articles.year IS 'Year of publication.';
COMMENT ON COLUMN articles.volume IS 'Volume of the journal.';
COMMENT ON COLUMN articles.issue IS 'Issue of the journal.';
COMMENT ON COLUMN articles.pages IS 'Pages.';
COMMENT ON COLUMN articles.publication_types IS 'Publication types given by the source.';
COMMENT ON COLUMN articles.mesh IS 'MeSH descriptors given by the source.';
COMMENT ON COLUMN articles.registry_ids IS 'Trial registry identifiers, such as NCT01492361.';
COMMENT ON COLUMN articles.retracted IS 'True if the record, or a retraction notice in the database, says so.';
COMMENT ON COLUMN articles.study_id IS 'The study reported. All reports of one trial share it.';
COMMENT ON COLUMN articles.acronym IS 'The short name of the trial, such as MERIT-HF.';
COMMENT ON COLUMN articles.design IS 'Study design, such as randomized trial, cohort study or systematic review.';
COMMENT ON COLUMN articles.design_basis IS 'What the design was told from: publication type, MeSH, title or text.';
COMMENT ON COLUMN articles.blinding IS 'double, single or open; NULL if not stated.';
COMMENT ON COLUMN articles.cluster IS 'True if clinics, schools or other clusters were randomized.';
COMMENT ON COLUMN articles.crossover IS 'True for a cross-over trial.';
COMMENT ON COLUMN articles.noninferiority IS 'True for a non-inferiority or equivalence trial.';
COMMENT ON COLUMN articles.secondary_report IS 'True for a subgroup or post hoc report of a trial.';
COMMENT ON COLUMN articles.participants IS 'Number of participants, where the abstract gives it.';
COMMENT ON COLUMN articles.quality IS 'Study quality as SORT rates it: good, limited or other.';
COMMENT ON COLUMN articles.quality_reasons IS 'Why the study has that quality.';
COMMENT ON COLUMN articles.sort_level IS 'Best SORT level of evidence among its outcomes, 1 (best) to 3.';
COMMENT ON COLUMN articles.copyright IS 'Copyright statement that came with the abstract.';
COMMENT ON COLUMN articles.sections IS 'Label and place in the abstract of each section''s text.';
COMMENT ON COLUMN articles.format IS 'Format of the richest copy loaded, such as pubmed-xml or ris.';
COMMENT ON COLUMN articles.version IS 'Version of the PubMed record.';
COMMENT ON COLUMN articles.revised IS 'Day on which NLM last revised the record, as YYYY-MM-DD.';
COMMENT ON COLUMN articles.extractor_version IS 'Version of the extractors that made every value stored for the article.';
COMMENT ON COLUMN articles.title_key IS 'Hash of the title, by which a copy with no PMID or DOI is recognised.';

CREATE TABLE article_links (
    article_id BIGINT NOT NULL,
    position INTEGER NOT NULL,
    kind VARCHAR NOT NULL,
    pmid BIGINT
);
COMMENT ON TABLE article_links IS 'Pointers from an article to retractions, errata and expressions of concern.';
COMMENT ON COLUMN article_links.article_id IS 'The article that points.';
COMMENT ON COLUMN article_links.position IS 'Order within the article, from 0.';
COMMENT ON COLUMN article_links.kind IS 'NLM''s name for the relation, such as RetractionIn or RetractionOf.';
COMMENT ON COLUMN article_links.pmid IS 'PMID of the record pointed to, which need not be in the database.';

CREATE TABLE sentences (
    article_id BIGINT NOT NULL,
    position INTEGER NOT NULL,
    start_offset INTEGER NOT NULL,
    end_offset INTEGER NOT NULL,
    heading VARCHAR,
    sentence_class VARCHAR
);
COMMENT ON TABLE sentences IS 'The sentences of each abstract, with their PIBOSO class.';
COMMENT ON COLUMN sentences.article_id IS 'The article.';
COMMENT ON COLUMN sentences.position IS 'Order within the abstract, from 0.';
COMMENT ON COLUMN sentences.start_offset IS 'Where the sentence starts in the abstract.';
COMMENT ON COLUMN sentences.end_offset IS 'Where the sentence ends.';
COMMENT ON COLUMN sentences.heading IS 'The heading that it stands under.';
COMMENT ON COLUMN sentences.sentence_class IS 'population, intervention, background, outcome, study design or other.';

CREATE TABLE synonyms (
    synonym VARCHAR NOT NULL,
    name VARCHAR NOT NULL,
    PRIMARY KEY (synonym, name)
);
COMMENT ON TABLE synonyms IS 'Other ways to say the names that occur in the database. Filters look words up here.';
COMMENT ON COLUMN synonyms.synonym IS 'What someone may type, such as heart attack, as a search key.';
COMMENT ON COLUMN synonyms.name IS 'The normalised name, such as myocardial infarction, as a search key.';
