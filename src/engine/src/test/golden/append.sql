-- first run

SELECT * EXCEPT (_tidemark_shown) FROM (
SELECT t.*, ROW_NUMBER() OVER (PARTITION BY t._key ORDER BY t._read_at DESC NULLS LAST, t._version DESC) = 1 AND NOT COALESCE(t._deleted, FALSE) AS _tidemark_shown
FROM `demo-tidemark.golden_append.orders` AS t WHERE TRUE
) WHERE _tidemark_shown;

SELECT CASE WHEN (SELECT COUNT(*) FROM `demo-tidemark.golden_append._tidemark_orders` WHERE run_id = '') = 1 THEN TRUE ELSE ERROR('Tidemark check failed: FENCE') END;

UPDATE `demo-tidemark.golden_append._tidemark_orders` SET run_id = 'ID', watermark = '2025-06-01T12:00:00Z', export = '{…}', column_map = '{…}', last_run = '{…}', published_at = CURRENT_TIMESTAMP() WHERE TRUE;

SELECT CASE WHEN (SELECT COUNT(*) FROM `demo-tidemark.golden_append._tidemark_stage_ID`) = 3 THEN TRUE ELSE ERROR('Tidemark check failed: STAGED_ROWS') END;

CREATE TEMP TABLE _tidemark_changes AS
SELECT CASE WHEN s._key IS NULL THEN 'deleted' WHEN n._key IS NULL THEN 'missing' ELSE 'stale' END AS kind,
  COALESCE(s._key, n._key) AS _key, COALESCE(s._id, n._id) AS _id,
  CASE WHEN s._key IS NULL THEN n._cursor ELSE s._cursor END AS _cursor,
  s._order, COALESCE(s._deleted, TRUE) AS _deleted, s.has_extra,
  n._read_at AS old_read_at, n._deleted AS old_deleted
FROM (SELECT r._key, r._id, r._version, r._cursor, r._read_at, r._deleted, r._order, r._extra IS NOT NULL AS has_extra
FROM `demo-tidemark.golden_append._tidemark_stage_ID` AS r WHERE TRUE
QUALIFY ROW_NUMBER() OVER (PARTITION BY r._key ORDER BY r._read_at DESC, r._version DESC, r._order DESC) = 1) AS s
LEFT JOIN (SELECT t._key AS _key, t._id, t._version, t._cursor AS _cursor, t._read_at AS _read_at, COALESCE(t._deleted, FALSE) AS _deleted
FROM `demo-tidemark.golden_append.orders` AS t WHERE TRUE AND t._key IN (SELECT r._key FROM `demo-tidemark.golden_append._tidemark_stage_ID` AS r)
QUALIFY ROW_NUMBER() OVER (PARTITION BY t._key ORDER BY t._read_at DESC NULLS LAST, t._version DESC) = 1) AS n ON s._key = n._key
WHERE CASE
  WHEN s._key IS NULL THEN FALSE
  WHEN n._key IS NULL THEN TRUE
  WHEN n._version IS NULL THEN TRUE
  ELSE (s._version != n._version OR s._id != n._id OR s._deleted != n._deleted) AND s._read_at > n._read_at END;

INSERT INTO `demo-tidemark.golden_append.orders` (_inserted_at, `_key`, `_id`, `_version`, `_cursor`, `_read_at`, `_deleted`, `_extra`, `at`, `n`)
SELECT CAST(CURRENT_TIMESTAMP() AS TIMESTAMP), s.`_key`, s.`_id`, s.`_version`, s.`_cursor`, s.`_read_at`, s.`_deleted`, s.`_extra`, s.`at`, s.`n`
FROM `demo-tidemark.golden_append._tidemark_stage_ID` AS s WHERE s._order IN (SELECT c._order FROM _tidemark_changes AS c WHERE c.kind != 'deleted');

UPDATE `demo-tidemark.golden_append._tidemark_orders` SET published = (SELECT COUNT(*) FROM _tidemark_changes), extra = (SELECT COUNT(*) FROM _tidemark_changes AS c WHERE c.has_extra AND c.kind != 'deleted') WHERE TRUE;

-- later run

SELECT CASE WHEN (SELECT COUNT(*) FROM `demo-tidemark.golden_append._tidemark_orders` WHERE run_id = 'ID') = 1 THEN TRUE ELSE ERROR('Tidemark check failed: FENCE') END;

UPDATE `demo-tidemark.golden_append._tidemark_orders` SET run_id = 'ID', watermark = '2025-06-01T12:01:00Z', export = '{…}', column_map = '{…}', last_run = '{…}', published_at = CURRENT_TIMESTAMP() WHERE TRUE;

SELECT CASE WHEN (SELECT COUNT(*) FROM `demo-tidemark.golden_append._tidemark_stage_ID`) = 4 THEN TRUE ELSE ERROR('Tidemark check failed: STAGED_ROWS') END;

SELECT CASE WHEN (SELECT 1 AS found FROM `demo-tidemark.golden_append.orders` AS t WHERE TRUE AND TRUE LIMIT 1) IS NOT NULL THEN TRUE ELSE ERROR('Tidemark check failed: TABLE_HAS_ROWS') END;

CREATE TEMP TABLE _tidemark_changes AS
SELECT CASE WHEN s._key IS NULL THEN 'deleted' WHEN n._key IS NULL THEN 'missing' ELSE 'stale' END AS kind,
  COALESCE(s._key, n._key) AS _key, COALESCE(s._id, n._id) AS _id,
  CASE WHEN s._key IS NULL THEN n._cursor ELSE s._cursor END AS _cursor,
  s._order, COALESCE(s._deleted, TRUE) AS _deleted, s.has_extra,
  n._read_at AS old_read_at, n._deleted AS old_deleted
FROM (SELECT r._key, r._id, r._version, r._cursor, r._read_at, r._deleted, r._order, r._extra IS NOT NULL AS has_extra
FROM `demo-tidemark.golden_append._tidemark_stage_ID` AS r WHERE TRUE
QUALIFY ROW_NUMBER() OVER (PARTITION BY r._key ORDER BY r._read_at DESC, r._version DESC, r._order DESC) = 1) AS s
LEFT JOIN (SELECT t._key AS _key, t._id, t._version, t._cursor AS _cursor, t._read_at AS _read_at, COALESCE(t._deleted, FALSE) AS _deleted
FROM `demo-tidemark.golden_append.orders` AS t WHERE TRUE AND (t._cursor >= TIMESTAMP '2025-06-01 11:55:00.000000+00' OR t._cursor IS NULL) AND t._key IN (SELECT r._key FROM `demo-tidemark.golden_append._tidemark_stage_ID` AS r)
QUALIFY ROW_NUMBER() OVER (PARTITION BY t._key ORDER BY t._read_at DESC NULLS LAST, t._version DESC) = 1) AS n ON s._key = n._key
WHERE CASE
  WHEN s._key IS NULL THEN FALSE
  WHEN n._key IS NULL THEN TRUE
  WHEN n._version IS NULL THEN TRUE
  ELSE (s._version != n._version OR s._id != n._id OR s._deleted != n._deleted) AND s._read_at > n._read_at END;

INSERT INTO `demo-tidemark.golden_append.orders` (_inserted_at, `_key`, `_id`, `_version`, `_cursor`, `_read_at`, `_deleted`, `_extra`, `at`, `n`)
SELECT CAST(CURRENT_TIMESTAMP() AS TIMESTAMP), s.`_key`, s.`_id`, s.`_version`, s.`_cursor`, s.`_read_at`, s.`_deleted`, s.`_extra`, s.`at`, s.`n`
FROM `demo-tidemark.golden_append._tidemark_stage_ID` AS s WHERE s._order IN (SELECT c._order FROM _tidemark_changes AS c WHERE c.kind != 'deleted');

UPDATE `demo-tidemark.golden_append._tidemark_orders` SET published = (SELECT COUNT(*) FROM _tidemark_changes), extra = (SELECT COUNT(*) FROM _tidemark_changes AS c WHERE c.has_extra AND c.kind != 'deleted') WHERE TRUE;

-- repair

SELECT CASE WHEN (SELECT COUNT(*) FROM `demo-tidemark.golden_append._tidemark_orders` WHERE run_id = 'ID') = 1 THEN TRUE ELSE ERROR('Tidemark check failed: FENCE') END;

UPDATE `demo-tidemark.golden_append._tidemark_orders` SET run_id = 'ID', watermark = '2025-06-01T12:01:00Z', export = '{…}', column_map = '{…}', last_run = '{…}', published_at = CURRENT_TIMESTAMP() WHERE TRUE;

SELECT CASE WHEN (SELECT COUNT(*) FROM `demo-tidemark.golden_append._tidemark_stage_ID`) = 3 THEN TRUE ELSE ERROR('Tidemark check failed: STAGED_ROWS') END;

CREATE TEMP TABLE _tidemark_changes AS
SELECT CASE WHEN s._key IS NULL THEN 'deleted' WHEN n._key IS NULL THEN 'missing' ELSE 'stale' END AS kind,
  COALESCE(s._key, n._key) AS _key, COALESCE(s._id, n._id) AS _id,
  CASE WHEN s._key IS NULL THEN n._cursor ELSE s._cursor END AS _cursor,
  s._order, COALESCE(s._deleted, TRUE) AS _deleted, s.has_extra,
  n._read_at AS old_read_at, n._deleted AS old_deleted
FROM (SELECT r._key, r._id, r._version, r._cursor, r._read_at, r._deleted, r._order, r._extra IS NOT NULL AS has_extra
FROM `demo-tidemark.golden_append._tidemark_stage_ID` AS r WHERE TRUE
QUALIFY ROW_NUMBER() OVER (PARTITION BY r._key ORDER BY r._read_at DESC, r._version DESC, r._order DESC) = 1) AS s
FULL JOIN (SELECT t._key AS _key, t._id, t._version, t._cursor AS _cursor, t._read_at AS _read_at, COALESCE(t._deleted, FALSE) AS _deleted
FROM `demo-tidemark.golden_append.orders` AS t WHERE TRUE AND t._key IS NOT NULL
QUALIFY ROW_NUMBER() OVER (PARTITION BY t._key ORDER BY t._read_at DESC NULLS LAST, t._version DESC) = 1) AS n ON s._key = n._key
WHERE CASE
  WHEN s._key IS NULL THEN NOT n._deleted AND (n._read_at IS NULL OR n._read_at < TIMESTAMP 'NOW')
  WHEN n._key IS NULL THEN TRUE
  WHEN n._version IS NULL THEN TRUE
  ELSE (s._version != n._version OR s._id != n._id OR s._deleted != n._deleted) AND s._read_at > n._read_at END;

SELECT CASE WHEN (SELECT 2 * COUNT(*) FROM _tidemark_changes WHERE kind = 'deleted') <= (SELECT COUNT(*) FROM (SELECT t._key AS _key, t._id, t._version, t._cursor AS _cursor, t._read_at AS _read_at, COALESCE(t._deleted, FALSE) AS _deleted
FROM `demo-tidemark.golden_append.orders` AS t WHERE TRUE AND t._key IS NOT NULL
QUALIFY ROW_NUMBER() OVER (PARTITION BY t._key ORDER BY t._read_at DESC NULLS LAST, t._version DESC) = 1) AS n WHERE NOT n._deleted) THEN TRUE ELSE ERROR('Tidemark check failed: MOST_KEYS_REMAIN') END;

INSERT INTO `demo-tidemark.golden_append.orders` (_inserted_at, _key, _id, _version, _cursor, _read_at, _deleted)
SELECT CAST(CURRENT_TIMESTAMP() AS TIMESTAMP), c._key, c._id, 0, c._cursor, TIMESTAMP 'NOW', TRUE FROM _tidemark_changes AS c WHERE c.kind = 'deleted';

INSERT INTO `demo-tidemark.golden_append.orders` (_inserted_at, `_key`, `_id`, `_version`, `_cursor`, `_read_at`, `_deleted`, `_extra`, `at`, `n`)
SELECT CAST(CURRENT_TIMESTAMP() AS TIMESTAMP), s.`_key`, s.`_id`, s.`_version`, s.`_cursor`, s.`_read_at`, s.`_deleted`, s.`_extra`, s.`at`, s.`n`
FROM `demo-tidemark.golden_append._tidemark_stage_ID` AS s WHERE s._order IN (SELECT c._order FROM _tidemark_changes AS c WHERE c.kind != 'deleted');

UPDATE `demo-tidemark.golden_append._tidemark_orders` SET published = (SELECT COUNT(*) FROM _tidemark_changes), extra = (SELECT COUNT(*) FROM _tidemark_changes AS c WHERE c.has_extra AND c.kind != 'deleted') WHERE TRUE;

-- flush

UPDATE `demo-tidemark.golden_append._tidemark_orders` SET follower = 'ID', followed_until = COALESCE(followed_until, TIMESTAMP 'NOW') WHERE TRUE;

SELECT CASE WHEN (SELECT COUNT(*) FROM `demo-tidemark.golden_append._tidemark_orders` WHERE run_id = 'ID' AND follower = 'ID' AND COALESCE(flush_id, '') = '') = 1 THEN TRUE ELSE ERROR('Tidemark check failed: FENCE') END;

UPDATE `demo-tidemark.golden_append._tidemark_orders` SET flush_id = 'ID', followed_until = TIMESTAMP 'NOW', flush_read_at = TIMESTAMP 'NOW', flushed_at = CURRENT_TIMESTAMP() WHERE TRUE;

SELECT CASE WHEN (SELECT COUNT(*) FROM `demo-tidemark.golden_append._tidemark_stage_ID`) = 2 THEN TRUE ELSE ERROR('Tidemark check failed: STAGED_ROWS') END;

SELECT CASE WHEN (SELECT 1 AS found FROM `demo-tidemark.golden_append.orders` AS t WHERE TRUE AND TRUE LIMIT 1) IS NOT NULL THEN TRUE ELSE ERROR('Tidemark check failed: TABLE_HAS_ROWS') END;

CREATE TEMP TABLE _tidemark_changes AS
SELECT CASE WHEN s._key IS NULL THEN 'deleted' WHEN n._key IS NULL THEN 'missing' ELSE 'stale' END AS kind,
  COALESCE(s._key, n._key) AS _key, COALESCE(s._id, n._id) AS _id,
  CASE WHEN s._key IS NULL THEN n._cursor ELSE s._cursor END AS _cursor,
  s._order, COALESCE(s._deleted, TRUE) AS _deleted, s.has_extra,
  n._read_at AS old_read_at, n._deleted AS old_deleted
FROM (SELECT r._key, r._id, r._version, r._cursor, r._read_at, r._deleted, r._order, r._extra IS NOT NULL AS has_extra, LAG(r._read_at) OVER (PARTITION BY r._key ORDER BY r._order) AS follows
FROM `demo-tidemark.golden_append._tidemark_stage_ID` AS r) AS s
LEFT JOIN (SELECT t._key AS _key, t._id, t._version, t._cursor AS _cursor, t._read_at AS _read_at, COALESCE(t._deleted, FALSE) AS _deleted
FROM `demo-tidemark.golden_append.orders` AS t WHERE TRUE AND t._read_at > TIMESTAMP 'NOW' AND t._inserted_at >= TIMESTAMP 'NOW' AND t._key IN (SELECT r._key FROM `demo-tidemark.golden_append._tidemark_stage_ID` AS r)
QUALIFY ROW_NUMBER() OVER (PARTITION BY t._key ORDER BY t._read_at DESC NULLS LAST, t._version DESC) = 1) AS n ON s._key = n._key
WHERE CASE
  WHEN s._key IS NULL THEN FALSE
  WHEN n._key IS NULL THEN TRUE
  WHEN n._version IS NULL THEN TRUE
  ELSE (s._version != n._version OR s._id != n._id OR s._deleted != n._deleted OR s.follows > n._read_at) AND s._read_at > n._read_at END;

INSERT INTO `demo-tidemark.golden_append.orders` (_inserted_at, `_key`, `_id`, `_version`, `_cursor`, `_read_at`, `_deleted`, `_extra`, `at`, `n`)
SELECT CAST(CURRENT_TIMESTAMP() AS TIMESTAMP), s.`_key`, s.`_id`, s.`_version`, s.`_cursor`, s.`_read_at`, s.`_deleted`, s.`_extra`, s.`at`, s.`n`
FROM `demo-tidemark.golden_append._tidemark_stage_ID` AS s WHERE s._order IN (SELECT c._order FROM _tidemark_changes AS c WHERE c.kind != 'deleted');

UPDATE `demo-tidemark.golden_append._tidemark_orders` SET flushed = (SELECT COUNT(*) FROM _tidemark_changes) WHERE TRUE;

