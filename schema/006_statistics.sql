-- Every statistic, written once. A risk is a fraction from 0 to 1, n is the number at risk, and intervals are 95%.
-- `side` is -1 for the lower limit and 1 for the upper. A missing input gives NULL.

CREATE MACRO z_95() AS 1.959963984540054::DOUBLE;
COMMENT ON MACRO z_95 IS 'The normal quantile of a two-sided 95% interval.';

CREATE MACRO usable_total(events, total) AS CASE WHEN total > 0 AND total >= coalesce(events, 0) THEN total END;
COMMENT ON MACRO usable_total IS 'The total, unless it is zero or smaller than the count of events.';

-- Authors round or cut a percentage at its last digit.
CREATE MACRO count_disagrees(events, total, stated_percent) AS coalesce(
    abs(100 * (events / total) - stated_percent)
        > CASE WHEN stated_percent = round(stated_percent) THEN 1.000001 ELSE 0.100001 END,
    false
);
COMMENT ON MACRO count_disagrees IS 'True if events over total is not the stated percentage, allowing for rounding.';

CREATE MACRO risk(events, total, stated_percent, prefer_percent) AS CASE
    WHEN stated_percent BETWEEN 0 AND 100 AND (prefer_percent OR events IS NULL OR total IS NULL)
        THEN stated_percent::DOUBLE / 100
    ELSE events / total
END;
COMMENT ON MACRO risk IS 'Events over total; the stated percentage where either is missing or prefer_percent is true.';

-- 11.8 / 100 and 59 / 500 differ in their last bit.
CREATE MACRO risk_difference(risk_1, risk_2) AS CASE WHEN abs(risk_1 - risk_2) < 1e-12 THEN 0 ELSE risk_1 - risk_2 END;
COMMENT ON MACRO risk_difference IS 'The first risk less the second.';

CREATE MACRO wilson_limit(p, n, side) AS
    (2 * p * n + z_95() ** 2 + side * z_95() * sqrt(z_95() ** 2 + 4 * p * (1 - p) * n)) / (2 * (n + z_95() ** 2));
COMMENT ON MACRO wilson_limit IS 'A limit of Wilson''s score interval for one risk.';

-- Newcombe RG, Statistics in Medicine 1998;17:873-90, method 10.
CREATE MACRO newcombe_limit(risk_1, n_1, risk_2, n_2, side) AS risk_1 - risk_2 + side * sqrt(
    (wilson_limit(risk_1, n_1, side) - risk_1) ** 2 + (wilson_limit(risk_2, n_2, -side) - risk_2) ** 2
);
COMMENT ON MACRO newcombe_limit IS 'A limit of Newcombe''s hybrid score interval for the first risk less the second.';

CREATE MACRO benefit_sign(polarity) AS CASE polarity WHEN 'good' THEN 1 WHEN 'bad' THEN -1 END;
COMMENT ON MACRO benefit_sign IS '1 if more of the outcome is better, -1 if it is worse, else NULL.';

-- In binary 1 / (0.3 - 0.2) is a little over 10.
CREATE MACRO number_needed(difference) AS try_cast(ceil(round(1 / nullif(abs(difference), 0), 6)) AS BIGINT);
COMMENT ON MACRO number_needed IS 'One over a risk difference, rounded up.';

-- Altman DG, BMJ 1998;317:1309-12.
CREATE MACRO altman_interval(low, high) AS CASE
    WHEN low > 0 THEN 'NNT ' || number_needed(high) || ' to ' || number_needed(low)
    WHEN high < 0 THEN 'NNH ' || number_needed(low) || ' to ' || number_needed(high)
    WHEN low <= 0 THEN concat_ws(' to ', 'NNT ' || number_needed(high), '∞', 'NNH ' || number_needed(low))
END;
COMMENT ON MACRO altman_interval IS 'The interval of an ARR as numbers needed: NNT 5 to ∞ to NNH 15 if it spans zero.';

CREATE MACRO risk_ratio(risk_1, risk_2) AS risk_1 / nullif(risk_2, 0);
COMMENT ON MACRO risk_ratio IS 'The first risk over the second; NULL if the second is zero.';

CREATE MACRO risk_ratio_limit(risk_1, n_1, risk_2, n_2, side) AS CASE WHEN risk_1 > 0 AND risk_2 > 0 AND risk_1 * risk_2 < 1
    THEN risk_1 / risk_2 * exp(side * z_95() * sqrt((1 - risk_1) / (risk_1 * n_1) + (1 - risk_2) / (risk_2 * n_2)))
END;
COMMENT ON MACRO risk_ratio_limit IS 'A limit of Katz''s log interval; NULL if a risk is 0 or both are 1.';

CREATE MACRO odds_ratio(risk_1, risk_2) AS risk_1 * (1 - risk_2) / nullif(risk_2 * (1 - risk_1), 0);
COMMENT ON MACRO odds_ratio IS 'The odds of the first risk over the odds of the second; NULL if that is not finite.';

CREATE MACRO odds_ratio_limit(risk_1, n_1, risk_2, n_2, side) AS CASE WHEN risk_1 * (1 - risk_1) * risk_2 * (1 - risk_2) > 0
    THEN odds_ratio(risk_1, risk_2)
        * exp(side * z_95() * sqrt(1 / (n_1 * risk_1 * (1 - risk_1)) + 1 / (n_2 * risk_2 * (1 - risk_2))))
END;
COMMENT ON MACRO odds_ratio_limit IS 'A limit of Woolf''s logit interval; NULL if a risk is 0 or 1.';

CREATE MACRO no_effect_value(kind) AS CASE
    WHEN kind LIKE '% ratio' THEN 1
    WHEN kind IN ('risk difference', 'relative risk reduction') THEN 0
END;
COMMENT ON MACRO no_effect_value IS 'The value that a reported effect of this kind has when the groups do not differ.';

-- A limit printed as exactly 1.00 may lie on either side, and a 90% interval that excludes 1 says nothing about 95%.
-- A 99% interval that includes 1 is not significant at the level that the trial set itself.
CREATE MACRO interval_significant(no_effect, low, high, level) AS CASE
    WHEN low IS NULL OR high IS NULL THEN NULL
    WHEN least(low, high) < no_effect AND greatest(low, high) > no_effect THEN false
    WHEN coalesce(level, 0.95) < 0.9499 THEN NULL
    WHEN least(low, high) > no_effect OR greatest(low, high) < no_effect THEN true
END;
COMMENT ON MACRO interval_significant IS 'Whether a reported interval shows a difference at the 5% level; NULL if it cannot tell.';

CREATE MACRO p_significant(relation, p) AS CASE
    WHEN (relation = '<' AND p <= 0.05) OR (relation = '=' AND p < 0.05) THEN true
    WHEN (relation = '>' AND p >= 0.05) OR (relation = '=' AND p > 0.05) THEN false
END;
COMMENT ON MACRO p_significant IS 'Whether a reported P value is under 0.05; NULL if it cannot tell.';

CREATE MACRO p_text(relation, p) AS
    relation || ' ' || CASE WHEN p < 1e-9 THEN p::VARCHAR ELSE rtrim(rtrim(printf('%.10f', p), '0'), '.') END;
COMMENT ON MACRO p_text IS 'A P value as people write it, such as < 0.0001.';
