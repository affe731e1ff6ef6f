-- What the database holds
-- Articles and studies by design, with the years that they span.
SELECT
    design,
    count(*) AS articles,
    count(DISTINCT study_id) AS studies,
    count(CASE WHEN retracted THEN 1 END) AS retracted,
    min(year) AS first_year,
    max(year) AS last_year
FROM articles
GROUP BY design
ORDER BY articles DESC, design
