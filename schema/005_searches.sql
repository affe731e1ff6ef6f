-- What `acres fetch` was asked for, so that `acres update` can keep it current.

CREATE TABLE searches (
    search_id INTEGER PRIMARY KEY,
    query VARCHAR NOT NULL,
    saved_on DATE NOT NULL,
    completed_on DATE,
    found INTEGER NOT NULL,
    translation VARCHAR NOT NULL
);
COMMENT ON TABLE searches IS 'Saved PubMed searches.';
COMMENT ON COLUMN searches.search_id IS 'Key.';
COMMENT ON COLUMN searches.query IS 'The search as it was typed.';
COMMENT ON COLUMN searches.saved_on IS 'Day on which it was first run (UTC).';
COMMENT ON COLUMN searches.completed_on IS 'Day of its last run (UTC); NULL if that run did not get every record.';
COMMENT ON COLUMN searches.found IS 'Number of records that PubMed counted at the last run.';
COMMENT ON COLUMN searches.translation IS 'How PubMed understood the search.';

CREATE TABLE search_results (
    search_id INTEGER NOT NULL,
    pmid BIGINT NOT NULL
);
COMMENT ON TABLE search_results IS 'The records that each saved search found at its last run.';
COMMENT ON COLUMN search_results.search_id IS 'The search.';
COMMENT ON COLUMN search_results.pmid IS 'A record that it found.';

CREATE TABLE pubmed_checks (
    pmid BIGINT PRIMARY KEY,
    checked_on DATE NOT NULL
);
COMMENT ON TABLE pubmed_checks IS 'The records that were downloaded from PubMed, and how current each is.';
COMMENT ON COLUMN pubmed_checks.pmid IS 'The record.';
COMMENT ON COLUMN pubmed_checks.checked_on IS 'Last day on which the stored copy was known to match PubMed''s (UTC).';
