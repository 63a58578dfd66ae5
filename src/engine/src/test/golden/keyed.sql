-- first run

SELECT * EXCEPT (_tidemark_shown) FROM (
SELECT t.*, ROW_NUMBER() OVER (PARTITION BY t._key ORDER BY t._read_at DESC NULLS LAST, t._version DESC) = 1 AND NOT COALESCE(t._deleted, FALSE) AS _tidemark_shown
FROM `demo-tidemark.golden_keyed.orders` AS t WHERE TRUE
) WHERE _tidemark_shown;

SELECT CASE WHEN (SELECT COUNT(*) FROM `demo-tidemark.golden_keyed._tidemark_orders` WHERE run_id = '') = 1 THEN TRUE ELSE ERROR('Tidemark check failed: FENCE') END;

UPDATE `demo-tidemark.golden_keyed._tidemark_orders` SET format_version = 2, run_id = 'ID', watermark = '2025-06-01T12:00:00Z', source_position = '{…}', verdict = 'matches', export = '{…}', column_map = '{…}', last_run = '{…}', published_at = CURRENT_TIMESTAMP() WHERE TRUE;

SELECT CASE WHEN (SELECT COUNT(*) FROM `demo-tidemark.golden_keyed._tidemark_stage_ID`) = 4 THEN TRUE ELSE ERROR('Tidemark check failed: STAGED_ROWS') END;

CREATE TEMP TABLE _tidemark_changes AS
SELECT CASE WHEN n._key IS NULL THEN 'missing' ELSE 'stale' END AS kind,
  s._key, s._id, s._cursor, s._order, s._deleted, s.has_extra,
  n._cursor AS old_cursor, n._read_at AS old_read_at, n._deleted AS old_deleted
FROM (SELECT r._key, r._id, r._version, r._cursor, r._read_at, r._deleted, r._order, r._extra IS NOT NULL AS has_extra
FROM (SELECT r._key, r._id, r._version, r._cursor, r._read_at, r._deleted, r._order, r._extra FROM `demo-tidemark.golden_keyed._tidemark_stage_ID` AS r WHERE r._order >= 0
QUALIFY ROW_NUMBER() OVER (PARTITION BY r._key, r._id ORDER BY r._read_at DESC, r._order DESC) = 1) AS r WHERE TRUE
QUALIFY ROW_NUMBER() OVER (PARTITION BY r._key ORDER BY r._cursor DESC NULLS LAST, r._id DESC, r._read_at DESC, r._order DESC) = 1) AS s
LEFT JOIN (SELECT t._key AS _key, t._id AS _id, t._version AS _version, t._cursor AS _cursor, t._read_at AS _read_at, COALESCE(t._deleted, FALSE) AS _deleted
FROM `demo-tidemark.golden_keyed.orders` AS t WHERE TRUE AND TRUE AND t._key IN (SELECT r._key FROM `demo-tidemark.golden_keyed._tidemark_stage_ID` AS r)
QUALIFY ROW_NUMBER() OVER (PARTITION BY t._key ORDER BY t._read_at DESC NULLS LAST, t._version DESC) = 1) AS n ON s._key = n._key
WHERE CASE WHEN n._key IS NULL THEN TRUE
  WHEN n._version IS NULL THEN TRUE
  ELSE (s._version != n._version OR s._id != n._id OR s._deleted != n._deleted) AND s._read_at > n._read_at AND TRUE END;

INSERT INTO `demo-tidemark.golden_keyed.orders` (_inserted_at, `_key`, `_id`, `_version`, `_cursor`, `_read_at`, `_deleted`, `_extra`, `at`, `n`)
SELECT CAST(CURRENT_TIMESTAMP() AS TIMESTAMP), s.`_key`, s.`_id`, s.`_version`, s.`_cursor`, s.`_read_at`, s.`_deleted`, s.`_extra`, s.`at`, s.`n`
FROM `demo-tidemark.golden_keyed._tidemark_stage_ID` AS s WHERE s._order IN (SELECT c._order FROM _tidemark_changes AS c WHERE c.kind != 'deleted');

UPDATE `demo-tidemark.golden_keyed._tidemark_orders` SET published = (SELECT COUNT(*) FROM _tidemark_changes), extra = (SELECT COUNT(*) FROM _tidemark_changes AS c WHERE c.has_extra AND c.kind != 'deleted'), rewound = COALESCE((SELECT UNIX_MICROS(MAX(c.old_cursor)) FROM _tidemark_changes AS c WHERE c.old_cursor > c._cursor), NULL) WHERE TRUE;

-- later run

SELECT CASE WHEN (SELECT COUNT(*) FROM `demo-tidemark.golden_keyed._tidemark_orders` WHERE run_id = 'ID') = 1 THEN TRUE ELSE ERROR('Tidemark check failed: FENCE') END;

UPDATE `demo-tidemark.golden_keyed._tidemark_orders` SET format_version = 2, run_id = 'ID', watermark = '2025-06-01T12:01:00Z', source_position = '{…}', verdict = 'matches', export = '{…}', column_map = '{…}', last_run = '{…}', published_at = CURRENT_TIMESTAMP() WHERE TRUE;

SELECT CASE WHEN (SELECT COUNT(*) FROM `demo-tidemark.golden_keyed._tidemark_stage_ID`) = 1 THEN TRUE ELSE ERROR('Tidemark check failed: STAGED_ROWS') END;

SELECT CASE WHEN (SELECT 1 AS found FROM `demo-tidemark.golden_keyed.orders` AS t WHERE TRUE AND TRUE LIMIT 1) IS NOT NULL THEN TRUE ELSE ERROR('Tidemark check failed: TABLE_HAS_ROWS') END;

CREATE TEMP TABLE _tidemark_changes AS
SELECT CASE WHEN n._key IS NULL THEN 'missing' ELSE 'stale' END AS kind,
  s._key, s._id, s._cursor, s._order, s._deleted, s.has_extra,
  n._cursor AS old_cursor, n._read_at AS old_read_at, n._deleted AS old_deleted
FROM (SELECT r._key, r._id, r._version, r._cursor, r._read_at, r._deleted, r._order, r._extra IS NOT NULL AS has_extra
FROM (SELECT r._key, r._id, r._version, r._cursor, r._read_at, r._deleted, r._order, r._extra FROM `demo-tidemark.golden_keyed._tidemark_stage_ID` AS r WHERE r._order >= 0
QUALIFY ROW_NUMBER() OVER (PARTITION BY r._key, r._id ORDER BY r._read_at DESC, r._order DESC) = 1) AS r WHERE TRUE
QUALIFY ROW_NUMBER() OVER (PARTITION BY r._key ORDER BY r._cursor DESC NULLS LAST, r._id DESC, r._read_at DESC, r._order DESC) = 1) AS s
LEFT JOIN (SELECT t._key AS _key, t._id AS _id, t._version AS _version, t._cursor AS _cursor, t._read_at AS _read_at, COALESCE(t._deleted, FALSE) AS _deleted
FROM `demo-tidemark.golden_keyed.orders` AS t WHERE TRUE AND TRUE AND t._key IN (SELECT r._key FROM `demo-tidemark.golden_keyed._tidemark_stage_ID` AS r)
QUALIFY ROW_NUMBER() OVER (PARTITION BY t._key ORDER BY t._read_at DESC NULLS LAST, t._version DESC) = 1) AS n ON s._key = n._key
WHERE CASE WHEN n._key IS NULL THEN TRUE
  WHEN n._version IS NULL THEN TRUE
  ELSE (s._version != n._version OR s._id != n._id OR s._deleted != n._deleted) AND s._read_at > n._read_at AND (n._cursor IS NULL OR s._cursor > n._cursor OR (s._cursor = n._cursor AND (n._id IS NULL OR s._id >= n._id)) OR (n._deleted AND n._version = 0) OR n._id IN (SELECT r._id FROM `demo-tidemark.golden_keyed._tidemark_stage_ID` AS r WHERE r._order >= 0) OR n._cursor > TIMESTAMP 'NOW') END;

INSERT INTO `demo-tidemark.golden_keyed.orders` (_inserted_at, `_key`, `_id`, `_version`, `_cursor`, `_read_at`, `_deleted`, `_extra`, `at`, `n`)
SELECT CAST(CURRENT_TIMESTAMP() AS TIMESTAMP), s.`_key`, s.`_id`, s.`_version`, s.`_cursor`, s.`_read_at`, s.`_deleted`, s.`_extra`, s.`at`, s.`n`
FROM `demo-tidemark.golden_keyed._tidemark_stage_ID` AS s WHERE s._order IN (SELECT c._order FROM _tidemark_changes AS c WHERE c.kind != 'deleted');

UPDATE `demo-tidemark.golden_keyed._tidemark_orders` SET published = (SELECT COUNT(*) FROM _tidemark_changes), extra = (SELECT COUNT(*) FROM _tidemark_changes AS c WHERE c.has_extra AND c.kind != 'deleted'), rewound = COALESCE((SELECT UNIX_MICROS(MAX(c.old_cursor)) FROM _tidemark_changes AS c WHERE c.old_cursor > c._cursor), NULL) WHERE TRUE;

-- run that finds a delete

SELECT CASE WHEN (SELECT COUNT(*) FROM `demo-tidemark.golden_keyed._tidemark_orders` WHERE run_id = 'ID') = 1 THEN TRUE ELSE ERROR('Tidemark check failed: FENCE') END;

UPDATE `demo-tidemark.golden_keyed._tidemark_orders` SET format_version = 2, run_id = 'ID', watermark = '2025-06-01T12:01:00Z', source_position = '{…}', verdict = 'matches', export = '{…}', column_map = '{…}', last_run = '{…}', published_at = CURRENT_TIMESTAMP() WHERE TRUE;

SELECT CASE WHEN (SELECT COUNT(*) FROM `demo-tidemark.golden_keyed._tidemark_stage_ID`) = 3 THEN TRUE ELSE ERROR('Tidemark check failed: STAGED_ROWS') END;

SELECT CASE WHEN (SELECT 1 AS found FROM `demo-tidemark.golden_keyed.orders` AS t WHERE TRUE AND TRUE LIMIT 1) IS NOT NULL THEN TRUE ELSE ERROR('Tidemark check failed: TABLE_HAS_ROWS') END;

CREATE TEMP TABLE _tidemark_fates AS
WITH _tidemark_contested AS (SELECT r._key FROM `demo-tidemark.golden_keyed._tidemark_stage_ID` AS r WHERE r._order >= 0
UNION ALL
SELECT d._key FROM (SELECT r.*, REPLACE(REPLACE(REPLACE(r._id, '\u0001', '\u0001\u0003'), '\u0000', '\u0001\u0002'), '/', '\u0001\u0001') AS _name FROM (SELECT t._key AS _key, t._id AS _id, t._version AS _version, t._cursor AS _cursor, t._read_at AS _read_at, COALESCE(t._deleted, FALSE) AS _deleted
FROM `demo-tidemark.golden_keyed.orders` AS t WHERE TRUE AND t._key IS NOT NULL) AS r) AS d WHERE ((CASE WHEN d._name IS NOT NULL THEN CASE WHEN d._name < 'o5' THEN NULL ELSE 0 END END) IS NOT NULL) AND TRUE AND (d._read_at IS NULL OR d._read_at < TIMESTAMP 'NOW'))
SELECT d.* FROM (SELECT d._key, d._id, d._cursor, d._read_at, d._name, d.staged, d.has_row,
  CASE WHEN d.fate NOT IN ('live', 'shared') THEN d.fate
    WHEN ROW_NUMBER() OVER (PARTITION BY d._key, d.fate IN ('live', 'shared', 'deleted') ORDER BY d._cursor DESC NULLS LAST, d._id DESC) > 1 THEN 'shared'
    WHEN d.fate = 'live' THEN d.fate END AS fate
FROM (SELECT d._key, d._id, d._cursor, d._read_at, d._name, d.staged, d.has_row,
  CASE WHEN d.fate = 'ended' OR (d.key_staged AND d._id IS NULL) THEN NULL
    WHEN NOT d.staged AND d.has_row AND FALSE THEN 'copy'
    WHEN NOT d.staged AND (d.fate = 'gone' OR (((CASE WHEN d._name IS NOT NULL THEN CASE WHEN d._name < 'o5' THEN NULL ELSE 0 END END) IS NOT NULL) AND TRUE AND (d._read_at IS NULL OR d._read_at < TIMESTAMP 'NOW'))) THEN CASE WHEN NOT d.has_row THEN NULL WHEN d.key_staged THEN 'replaced' ELSE 'gone' END
    WHEN d.has_row AND d.fate IN ('gone', 'shared') THEN 'live'
    WHEN d.fate != 'gone' THEN d.fate END AS fate
FROM (SELECT w._key, w._id, w._cursor, w._read_at, w.fate, REPLACE(REPLACE(REPLACE(w._id, '\u0001', '\u0001\u0003'), '\u0000', '\u0001\u0002'), '/', '\u0001\u0001') AS _name,
  MIN(w.witness) OVER (PARTITION BY w._key, w._id) = 1 AS staged,
  MIN(w.witness) OVER (PARTITION BY w._key) = 1 AS key_staged,
  MAX(CASE WHEN w.witness = 3 AND w.fate = 'live' THEN 1 ELSE 0 END) OVER (PARTITION BY w._key, w._id) = 1 AS has_row
FROM (SELECT r._key, r._id, r._cursor, r._read_at, CASE WHEN r._deleted THEN 'deleted' ELSE 'live' END AS fate, 1 AS witness FROM `demo-tidemark.golden_keyed._tidemark_stage_ID` AS r WHERE r._order >= 0
UNION ALL
SELECT r._key, r._id, r._cursor, r._read_at, CASE WHEN r._deleted THEN 'ended' ELSE 'live' END AS fate, 3 AS witness FROM (SELECT t._key AS _key, t._id AS _id, t._version AS _version, t._cursor AS _cursor, t._read_at AS _read_at, COALESCE(t._deleted, FALSE) AS _deleted
FROM `demo-tidemark.golden_keyed.orders` AS t WHERE TRUE AND t._key IN (SELECT c._key FROM _tidemark_contested AS c)
QUALIFY ROW_NUMBER() OVER (PARTITION BY t._key ORDER BY t._read_at DESC NULLS LAST, t._version DESC) = 1) AS r) AS w WHERE TRUE
QUALIFY ROW_NUMBER() OVER (PARTITION BY w._key, w._id ORDER BY w._read_at DESC NULLS LAST, w.witness, w._cursor DESC NULLS LAST) = 1) AS d) AS d WHERE d.fate IS NOT NULL) AS d WHERE d.fate IS NOT NULL AND d.fate != 'live';

CREATE TEMP TABLE _tidemark_changes AS
SELECT CASE WHEN n._key IS NULL THEN 'missing' ELSE 'stale' END AS kind,
  s._key, s._id, s._cursor, s._order, s._deleted, s.has_extra,
  n._cursor AS old_cursor, n._read_at AS old_read_at, n._deleted AS old_deleted
FROM (SELECT r._key, r._id, r._version, r._cursor, r._read_at, r._deleted, r._order, r._extra IS NOT NULL AS has_extra
FROM (SELECT r._key, r._id, r._version, r._cursor, r._read_at, r._deleted, r._order, r._extra FROM `demo-tidemark.golden_keyed._tidemark_stage_ID` AS r WHERE r._order >= 0
QUALIFY ROW_NUMBER() OVER (PARTITION BY r._key, r._id ORDER BY r._read_at DESC, r._order DESC) = 1) AS r WHERE TRUE
QUALIFY ROW_NUMBER() OVER (PARTITION BY r._key ORDER BY r._cursor DESC NULLS LAST, r._id DESC, r._read_at DESC, r._order DESC) = 1) AS s
LEFT JOIN (SELECT t._key AS _key, t._id AS _id, t._version AS _version, t._cursor AS _cursor, t._read_at AS _read_at, COALESCE(t._deleted, FALSE) AS _deleted
FROM `demo-tidemark.golden_keyed.orders` AS t WHERE TRUE AND TRUE AND t._key IN (SELECT r._key FROM `demo-tidemark.golden_keyed._tidemark_stage_ID` AS r)
QUALIFY ROW_NUMBER() OVER (PARTITION BY t._key ORDER BY t._read_at DESC NULLS LAST, t._version DESC) = 1) AS n ON s._key = n._key
WHERE CASE WHEN n._key IS NULL THEN TRUE
  WHEN n._version IS NULL THEN TRUE
  ELSE (s._version != n._version OR s._id != n._id OR s._deleted != n._deleted) AND s._read_at > n._read_at AND (n._cursor IS NULL OR s._cursor > n._cursor OR (s._cursor = n._cursor AND (n._id IS NULL OR s._id >= n._id)) OR (n._deleted AND n._version = 0) OR n._id IN (SELECT r._id FROM `demo-tidemark.golden_keyed._tidemark_stage_ID` AS r WHERE r._order >= 0) OR n._cursor > TIMESTAMP 'NOW' OR n._key IN (SELECT f._key FROM _tidemark_fates AS f WHERE f.fate = 'replaced')) END
UNION ALL
SELECT 'deleted', f._key, f._id, f._cursor, CAST(NULL AS INT64), TRUE, FALSE, f._cursor, f._read_at, FALSE FROM _tidemark_fates AS f WHERE f.fate IN ('gone', 'copy');

INSERT INTO `demo-tidemark.golden_keyed.orders` (_inserted_at, _key, _id, _version, _cursor, _read_at, _deleted)
SELECT CAST(CURRENT_TIMESTAMP() AS TIMESTAMP), c._key, c._id, 0, c._cursor, TIMESTAMP 'NOW', TRUE FROM _tidemark_changes AS c WHERE c.kind = 'deleted';

INSERT INTO `demo-tidemark.golden_keyed.orders` (_inserted_at, `_key`, `_id`, `_version`, `_cursor`, `_read_at`, `_deleted`, `_extra`, `at`, `n`)
SELECT CAST(CURRENT_TIMESTAMP() AS TIMESTAMP), s.`_key`, s.`_id`, s.`_version`, s.`_cursor`, s.`_read_at`, s.`_deleted`, s.`_extra`, s.`at`, s.`n`
FROM `demo-tidemark.golden_keyed._tidemark_stage_ID` AS s WHERE s._order IN (SELECT c._order FROM _tidemark_changes AS c WHERE c.kind != 'deleted');

UPDATE `demo-tidemark.golden_keyed._tidemark_orders` SET published = (SELECT COUNT(*) FROM _tidemark_changes), extra = (SELECT COUNT(*) FROM _tidemark_changes AS c WHERE c.has_extra AND c.kind != 'deleted'), rewound = COALESCE((SELECT UNIX_MICROS(MAX(c.old_cursor)) FROM _tidemark_changes AS c WHERE c.old_cursor > c._cursor), NULL) WHERE TRUE;

-- repair

SELECT CASE WHEN (SELECT COUNT(*) FROM `demo-tidemark.golden_keyed._tidemark_orders` WHERE run_id = 'ID') = 1 THEN TRUE ELSE ERROR('Tidemark check failed: FENCE') END;

UPDATE `demo-tidemark.golden_keyed._tidemark_orders` SET format_version = 2, run_id = 'ID', watermark = '2025-06-01T12:01:00Z', source_position = '{…}', verdict = 'matches', export = '{…}', column_map = '{…}', last_run = '{…}', published_at = CURRENT_TIMESTAMP() WHERE TRUE;

SELECT CASE WHEN (SELECT COUNT(*) FROM `demo-tidemark.golden_keyed._tidemark_stage_ID`) = 3 THEN TRUE ELSE ERROR('Tidemark check failed: STAGED_ROWS') END;

CREATE TEMP TABLE _tidemark_fates AS
SELECT d.* FROM (SELECT d._key, d._id, d._cursor, d._read_at, d._name, d.staged, d.has_row,
  CASE WHEN d.fate NOT IN ('live', 'shared') THEN d.fate
    WHEN ROW_NUMBER() OVER (PARTITION BY d._key, d.fate IN ('live', 'shared', 'deleted') ORDER BY d._cursor DESC NULLS LAST, d._id DESC) > 1 THEN 'shared'
    WHEN d.fate = 'live' THEN d.fate END AS fate
FROM (SELECT d._key, d._id, d._cursor, d._read_at, d._name, d.staged, d.has_row,
  CASE WHEN d.fate = 'ended' OR (d.key_staged AND d._id IS NULL) THEN NULL
    WHEN NOT d.staged AND d.has_row AND FALSE THEN 'copy'
    WHEN NOT d.staged AND (d.fate = 'gone' OR (TRUE AND TRUE AND (d._read_at IS NULL OR d._read_at < TIMESTAMP 'NOW'))) THEN CASE WHEN NOT d.has_row THEN NULL WHEN d.key_staged THEN 'replaced' ELSE 'gone' END
    WHEN d.has_row AND d.fate IN ('gone', 'shared') THEN 'live'
    WHEN d.fate != 'gone' THEN d.fate END AS fate
FROM (SELECT w._key, w._id, w._cursor, w._read_at, w.fate, REPLACE(REPLACE(REPLACE(w._id, '\u0001', '\u0001\u0003'), '\u0000', '\u0001\u0002'), '/', '\u0001\u0001') AS _name,
  MIN(w.witness) OVER (PARTITION BY w._key, w._id) = 1 AS staged,
  MIN(w.witness) OVER (PARTITION BY w._key) = 1 AS key_staged,
  MAX(CASE WHEN w.witness = 3 AND w.fate = 'live' THEN 1 ELSE 0 END) OVER (PARTITION BY w._key, w._id) = 1 AS has_row
FROM (SELECT r._key, r._id, r._cursor, r._read_at, CASE WHEN r._deleted THEN 'deleted' ELSE 'live' END AS fate, 1 AS witness FROM `demo-tidemark.golden_keyed._tidemark_stage_ID` AS r WHERE r._order >= 0
UNION ALL
SELECT r._key, r._id, r._cursor, r._read_at, CASE WHEN r._deleted THEN 'ended' ELSE 'live' END AS fate, 3 AS witness FROM (SELECT t._key AS _key, t._id AS _id, t._version AS _version, t._cursor AS _cursor, t._read_at AS _read_at, COALESCE(t._deleted, FALSE) AS _deleted
FROM `demo-tidemark.golden_keyed.orders` AS t WHERE TRUE AND t._key IS NOT NULL
QUALIFY ROW_NUMBER() OVER (PARTITION BY t._key ORDER BY t._read_at DESC NULLS LAST, t._version DESC) = 1) AS r) AS w WHERE TRUE
QUALIFY ROW_NUMBER() OVER (PARTITION BY w._key, w._id ORDER BY w._read_at DESC NULLS LAST, w.witness, w._cursor DESC NULLS LAST) = 1) AS d) AS d WHERE d.fate IS NOT NULL) AS d WHERE d.fate IS NOT NULL AND d.fate != 'live';

CREATE TEMP TABLE _tidemark_changes AS
SELECT CASE WHEN n._key IS NULL THEN 'missing' ELSE 'stale' END AS kind,
  s._key, s._id, s._cursor, s._order, s._deleted, s.has_extra,
  n._cursor AS old_cursor, n._read_at AS old_read_at, n._deleted AS old_deleted
FROM (SELECT r._key, r._id, r._version, r._cursor, r._read_at, r._deleted, r._order, r._extra IS NOT NULL AS has_extra
FROM (SELECT r._key, r._id, r._version, r._cursor, r._read_at, r._deleted, r._order, r._extra FROM `demo-tidemark.golden_keyed._tidemark_stage_ID` AS r WHERE r._order >= 0
QUALIFY ROW_NUMBER() OVER (PARTITION BY r._key, r._id ORDER BY r._read_at DESC, r._order DESC) = 1) AS r WHERE TRUE
QUALIFY ROW_NUMBER() OVER (PARTITION BY r._key ORDER BY r._cursor DESC NULLS LAST, r._id DESC, r._read_at DESC, r._order DESC) = 1) AS s
LEFT JOIN (SELECT t._key AS _key, t._id AS _id, t._version AS _version, t._cursor AS _cursor, t._read_at AS _read_at, COALESCE(t._deleted, FALSE) AS _deleted
FROM `demo-tidemark.golden_keyed.orders` AS t WHERE TRUE AND TRUE AND t._key IN (SELECT r._key FROM `demo-tidemark.golden_keyed._tidemark_stage_ID` AS r)
QUALIFY ROW_NUMBER() OVER (PARTITION BY t._key ORDER BY t._read_at DESC NULLS LAST, t._version DESC) = 1) AS n ON s._key = n._key
WHERE CASE WHEN n._key IS NULL THEN TRUE
  WHEN n._version IS NULL THEN TRUE
  ELSE (s._version != n._version OR s._id != n._id OR s._deleted != n._deleted) AND s._read_at > n._read_at AND TRUE END
UNION ALL
SELECT 'deleted', f._key, f._id, f._cursor, CAST(NULL AS INT64), TRUE, FALSE, f._cursor, f._read_at, FALSE FROM _tidemark_fates AS f WHERE f.fate IN ('gone', 'copy');

INSERT INTO `demo-tidemark.golden_keyed.orders` (_inserted_at, _key, _id, _version, _cursor, _read_at, _deleted)
SELECT CAST(CURRENT_TIMESTAMP() AS TIMESTAMP), c._key, c._id, 0, c._cursor, TIMESTAMP 'NOW', TRUE FROM _tidemark_changes AS c WHERE c.kind = 'deleted';

INSERT INTO `demo-tidemark.golden_keyed.orders` (_inserted_at, `_key`, `_id`, `_version`, `_cursor`, `_read_at`, `_deleted`, `_extra`, `at`, `n`)
SELECT CAST(CURRENT_TIMESTAMP() AS TIMESTAMP), s.`_key`, s.`_id`, s.`_version`, s.`_cursor`, s.`_read_at`, s.`_deleted`, s.`_extra`, s.`at`, s.`n`
FROM `demo-tidemark.golden_keyed._tidemark_stage_ID` AS s WHERE s._order IN (SELECT c._order FROM _tidemark_changes AS c WHERE c.kind != 'deleted');

UPDATE `demo-tidemark.golden_keyed._tidemark_orders` SET published = (SELECT COUNT(*) FROM _tidemark_changes), extra = (SELECT COUNT(*) FROM _tidemark_changes AS c WHERE c.has_extra AND c.kind != 'deleted'), rewound = COALESCE((SELECT UNIX_MICROS(MAX(c.old_cursor)) FROM _tidemark_changes AS c WHERE c.old_cursor > c._cursor), NULL) WHERE TRUE;

-- flush

UPDATE `demo-tidemark.golden_keyed._tidemark_orders` SET format_version = 2, follower = 'ID', old_flush = COALESCE(old_flush, follower IS NOT NULL), tails = CASE WHEN follower != '' THEN tails END, feed_position = CASE WHEN followed_until IS NULL THEN 'NOW' ELSE feed_position END, followed_until = COALESCE(followed_until, TIMESTAMP 'NOW') WHERE TRUE;

SELECT CASE WHEN (SELECT COUNT(*) FROM `demo-tidemark.golden_keyed._tidemark_orders` WHERE run_id = 'ID' AND follower = 'ID' AND COALESCE(flush_id, '') = '') = 1 THEN TRUE ELSE ERROR('Tidemark check failed: FENCE') END;

UPDATE `demo-tidemark.golden_keyed._tidemark_orders` SET flush_id = 'ID', followed_until = TIMESTAMP 'NOW', feed_position = 'NOW', flush_read_at = TIMESTAMP 'NOW', flushed_at = CURRENT_TIMESTAMP() WHERE TRUE;

SELECT CASE WHEN (SELECT COUNT(*) FROM `demo-tidemark.golden_keyed._tidemark_stage_ID`) = 1 THEN TRUE ELSE ERROR('Tidemark check failed: STAGED_ROWS') END;

SELECT CASE WHEN (SELECT 1 AS found FROM `demo-tidemark.golden_keyed.orders` AS t WHERE TRUE AND TRUE LIMIT 1) IS NOT NULL THEN TRUE ELSE ERROR('Tidemark check failed: TABLE_HAS_ROWS') END;

CREATE TEMP TABLE _tidemark_changes AS
SELECT CASE WHEN n._key IS NULL THEN 'missing' ELSE 'stale' END AS kind,
  s._key, s._id, s._cursor, s._order, s._deleted, s.has_extra,
  n._cursor AS old_cursor, n._read_at AS old_read_at, n._deleted AS old_deleted
FROM (SELECT r._key, r._id, r._version, r._cursor, r._read_at, r._deleted, r._order, r._extra IS NOT NULL AS has_extra
FROM (SELECT r._key, r._id, r._version, r._cursor, r._read_at, r._deleted, r._order, r._extra FROM `demo-tidemark.golden_keyed._tidemark_stage_ID` AS r WHERE r._order >= 0
QUALIFY ROW_NUMBER() OVER (PARTITION BY r._key, r._id ORDER BY r._read_at DESC, r._order DESC) = 1) AS r WHERE TRUE
QUALIFY ROW_NUMBER() OVER (PARTITION BY r._key ORDER BY r._cursor DESC NULLS LAST, r._id DESC, r._read_at DESC, r._order DESC) = 1) AS s
LEFT JOIN (SELECT t._key AS _key, t._id AS _id, t._version AS _version, t._cursor AS _cursor, t._read_at AS _read_at, COALESCE(t._deleted, FALSE) AS _deleted
FROM `demo-tidemark.golden_keyed.orders` AS t WHERE TRUE AND TRUE AND t._key IN (SELECT r._key FROM `demo-tidemark.golden_keyed._tidemark_stage_ID` AS r)
QUALIFY ROW_NUMBER() OVER (PARTITION BY t._key ORDER BY t._read_at DESC NULLS LAST, t._version DESC) = 1) AS n ON s._key = n._key
WHERE CASE WHEN n._key IS NULL THEN TRUE
  WHEN n._version IS NULL THEN TRUE
  ELSE (s._version != n._version OR s._id != n._id OR s._deleted != n._deleted) AND s._read_at > n._read_at AND (n._cursor IS NULL OR s._cursor > n._cursor OR (s._cursor = n._cursor AND (n._id IS NULL OR s._id >= n._id)) OR (n._deleted AND n._version = 0) OR n._id IN (SELECT r._id FROM `demo-tidemark.golden_keyed._tidemark_stage_ID` AS r WHERE r._order >= 0) OR n._cursor > TIMESTAMP 'NOW') END;

INSERT INTO `demo-tidemark.golden_keyed.orders` (_inserted_at, `_key`, `_id`, `_version`, `_cursor`, `_read_at`, `_deleted`, `_extra`, `at`, `n`)
SELECT CAST(CURRENT_TIMESTAMP() AS TIMESTAMP), s.`_key`, s.`_id`, s.`_version`, s.`_cursor`, s.`_read_at`, s.`_deleted`, s.`_extra`, s.`at`, s.`n`
FROM `demo-tidemark.golden_keyed._tidemark_stage_ID` AS s WHERE s._order IN (SELECT c._order FROM _tidemark_changes AS c WHERE c.kind != 'deleted');

UPDATE `demo-tidemark.golden_keyed._tidemark_orders` SET flushed = (SELECT COUNT(*) FROM _tidemark_changes) WHERE TRUE;

-- tail and fold

UPDATE `demo-tidemark.golden_keyed._tidemark_orders` SET tails_id = 'ID', tails = '{…}' WHERE run_id = 'ID' AND follower = 'ID' AND COALESCE(flush_id, '') = 'ID' AND COALESCE(tails_id, '') = '';

SELECT t.`at`, t.`n`, t.`_key`, t.`_id`, t.`_version`, t.`_cursor`, t.`_read_at`, t.`_inserted_at`, t.`_deleted`, t.`_extra` FROM `demo-tidemark.golden_keyed.orders` AS t WHERE TRUE
UNION ALL
SELECT r.`at`, r.`n`, r.`_key`, r.`_id`, r.`_version`, r.`_cursor`, r.`_read_at`, CAST(r._read_at AS TIMESTAMP), r.`_deleted`, r.`_extra` FROM `demo-tidemark.golden_keyed._tidemark_tail_ID` AS r WHERE r._tidemark_offset >= 0 AND r._key IS NOT NULL AND r._tidemark_offset IN (SELECT c._order FROM (SELECT CASE WHEN n._key IS NULL THEN 'missing' ELSE 'stale' END AS kind,
  s._key, s._id, s._cursor, s._order, s._deleted, s.has_extra,
  n._cursor AS old_cursor, n._read_at AS old_read_at, n._deleted AS old_deleted
FROM (SELECT r._key, r._id, r._version, r._cursor, r._read_at, r._deleted, r._order, r._extra IS NOT NULL AS has_extra
FROM (SELECT r._key, r._id, r._version, r._cursor, r._read_at, r._deleted, r._order, r._extra FROM (SELECT r.`_key` AS `_key`, r.`_id` AS `_id`, r.`_version` AS `_version`, r.`_cursor` AS `_cursor`, r.`_read_at` AS `_read_at`, r.`_deleted` AS `_deleted`, r.`_extra` AS `_extra`, 0 + r._tidemark_offset AS _order FROM `demo-tidemark.golden_keyed._tidemark_tail_ID` AS r WHERE r._tidemark_offset >= 0 AND r._key IS NOT NULL) AS r WHERE r._order >= 0
QUALIFY ROW_NUMBER() OVER (PARTITION BY r._key, r._id ORDER BY r._read_at DESC, r._order DESC) = 1) AS r WHERE TRUE
QUALIFY ROW_NUMBER() OVER (PARTITION BY r._key ORDER BY r._cursor DESC NULLS LAST, r._id DESC, r._read_at DESC, r._order DESC) = 1) AS s
LEFT JOIN (SELECT t._key AS _key, t._id AS _id, t._version AS _version, t._cursor AS _cursor, t._read_at AS _read_at, COALESCE(t._deleted, FALSE) AS _deleted
FROM `demo-tidemark.golden_keyed.orders` AS t WHERE TRUE AND TRUE AND t._key IN (SELECT r._key FROM (SELECT r.`_key` AS `_key`, r.`_id` AS `_id`, r.`_version` AS `_version`, r.`_cursor` AS `_cursor`, r.`_read_at` AS `_read_at`, r.`_deleted` AS `_deleted`, r.`_extra` AS `_extra`, 0 + r._tidemark_offset AS _order FROM `demo-tidemark.golden_keyed._tidemark_tail_ID` AS r WHERE r._tidemark_offset >= 0 AND r._key IS NOT NULL) AS r)
QUALIFY ROW_NUMBER() OVER (PARTITION BY t._key ORDER BY t._read_at DESC NULLS LAST, t._version DESC) = 1) AS n ON s._key = n._key
WHERE CASE WHEN n._key IS NULL THEN TRUE
  WHEN n._version IS NULL THEN TRUE
  ELSE (s._version != n._version OR s._id != n._id OR s._deleted != n._deleted) AND s._read_at > n._read_at AND (n._cursor IS NULL OR s._cursor > n._cursor OR (s._cursor = n._cursor AND (n._id IS NULL OR s._id >= n._id)) OR (n._deleted AND n._version = 0) OR n._id IN (SELECT r._id FROM (SELECT r.`_key` AS `_key`, r.`_id` AS `_id`, r.`_version` AS `_version`, r.`_cursor` AS `_cursor`, r.`_read_at` AS `_read_at`, r.`_deleted` AS `_deleted`, r.`_extra` AS `_extra`, 0 + r._tidemark_offset AS _order FROM `demo-tidemark.golden_keyed._tidemark_tail_ID` AS r WHERE r._tidemark_offset >= 0 AND r._key IS NOT NULL) AS r WHERE r._order >= 0)) END) AS c);

SELECT * EXCEPT (_tidemark_shown) FROM (
SELECT t.*, ROW_NUMBER() OVER (PARTITION BY t._key ORDER BY t._read_at DESC NULLS LAST, t._version DESC) = 1 AND NOT COALESCE(t._deleted, FALSE) AS _tidemark_shown
FROM `demo-tidemark.golden_keyed._tidemark_rows_orders` AS t WHERE TRUE
) WHERE _tidemark_shown;

SELECT CASE WHEN (SELECT COUNT(*) FROM `demo-tidemark.golden_keyed._tidemark_orders` WHERE run_id = 'ID' AND follower = 'ID' AND COALESCE(flush_id, '') = 'ID' AND COALESCE(tails_id, '') = 'ID') = 1 THEN TRUE ELSE ERROR('Tidemark check failed: FENCE') END;

UPDATE `demo-tidemark.golden_keyed._tidemark_orders` SET flush_id = 'ID', followed_until = TIMESTAMP 'NOW', feed_position = 'NOW', flush_read_at = TIMESTAMP 'NOW', flushed_at = CURRENT_TIMESTAMP(), tails_id = 'ID', tails = '[]' WHERE TRUE;

SELECT CASE WHEN (SELECT COUNT(*) FROM (SELECT r.`_key` AS `_key`, r.`_id` AS `_id`, r.`_version` AS `_version`, r.`_cursor` AS `_cursor`, r.`_read_at` AS `_read_at`, r.`_deleted` AS `_deleted`, r.`_extra` AS `_extra`, 0 + r._tidemark_offset AS _order FROM `demo-tidemark.golden_keyed._tidemark_tail_ID` AS r WHERE r._tidemark_offset >= 0 AND r._tidemark_offset < 2 AND r._key IS NOT NULL)) = 1 THEN TRUE ELSE ERROR('Tidemark check failed: STAGED_ROWS') END;

SELECT CASE WHEN (SELECT 1 AS found FROM `demo-tidemark.golden_keyed.orders` AS t WHERE TRUE AND TRUE LIMIT 1) IS NOT NULL THEN TRUE ELSE ERROR('Tidemark check failed: TABLE_HAS_ROWS') END;

CREATE TEMP TABLE _tidemark_changes AS
SELECT CASE WHEN n._key IS NULL THEN 'missing' ELSE 'stale' END AS kind,
  s._key, s._id, s._cursor, s._order, s._deleted, s.has_extra,
  n._cursor AS old_cursor, n._read_at AS old_read_at, n._deleted AS old_deleted
FROM (SELECT r._key, r._id, r._version, r._cursor, r._read_at, r._deleted, r._order, r._extra IS NOT NULL AS has_extra
FROM (SELECT r._key, r._id, r._version, r._cursor, r._read_at, r._deleted, r._order, r._extra FROM (SELECT r.`_key` AS `_key`, r.`_id` AS `_id`, r.`_version` AS `_version`, r.`_cursor` AS `_cursor`, r.`_read_at` AS `_read_at`, r.`_deleted` AS `_deleted`, r.`_extra` AS `_extra`, 0 + r._tidemark_offset AS _order FROM `demo-tidemark.golden_keyed._tidemark_tail_ID` AS r WHERE r._tidemark_offset >= 0 AND r._tidemark_offset < 2 AND r._key IS NOT NULL) AS r WHERE r._order >= 0
QUALIFY ROW_NUMBER() OVER (PARTITION BY r._key, r._id ORDER BY r._read_at DESC, r._order DESC) = 1) AS r WHERE TRUE
QUALIFY ROW_NUMBER() OVER (PARTITION BY r._key ORDER BY r._cursor DESC NULLS LAST, r._id DESC, r._read_at DESC, r._order DESC) = 1) AS s
LEFT JOIN (SELECT t._key AS _key, t._id AS _id, t._version AS _version, t._cursor AS _cursor, t._read_at AS _read_at, COALESCE(t._deleted, FALSE) AS _deleted
FROM `demo-tidemark.golden_keyed.orders` AS t WHERE TRUE AND TRUE AND t._key IN (SELECT r._key FROM (SELECT r.`_key` AS `_key`, r.`_id` AS `_id`, r.`_version` AS `_version`, r.`_cursor` AS `_cursor`, r.`_read_at` AS `_read_at`, r.`_deleted` AS `_deleted`, r.`_extra` AS `_extra`, 0 + r._tidemark_offset AS _order FROM `demo-tidemark.golden_keyed._tidemark_tail_ID` AS r WHERE r._tidemark_offset >= 0 AND r._tidemark_offset < 2 AND r._key IS NOT NULL) AS r)
QUALIFY ROW_NUMBER() OVER (PARTITION BY t._key ORDER BY t._read_at DESC NULLS LAST, t._version DESC) = 1) AS n ON s._key = n._key
WHERE CASE WHEN n._key IS NULL THEN TRUE
  WHEN n._version IS NULL THEN TRUE
  ELSE (s._version != n._version OR s._id != n._id OR s._deleted != n._deleted) AND s._read_at > n._read_at AND (n._cursor IS NULL OR s._cursor > n._cursor OR (s._cursor = n._cursor AND (n._id IS NULL OR s._id >= n._id)) OR (n._deleted AND n._version = 0) OR n._id IN (SELECT r._id FROM (SELECT r.`_key` AS `_key`, r.`_id` AS `_id`, r.`_version` AS `_version`, r.`_cursor` AS `_cursor`, r.`_read_at` AS `_read_at`, r.`_deleted` AS `_deleted`, r.`_extra` AS `_extra`, 0 + r._tidemark_offset AS _order FROM `demo-tidemark.golden_keyed._tidemark_tail_ID` AS r WHERE r._tidemark_offset >= 0 AND r._tidemark_offset < 2 AND r._key IS NOT NULL) AS r WHERE r._order >= 0) OR n._cursor > TIMESTAMP 'NOW') END;

INSERT INTO `demo-tidemark.golden_keyed.orders` (_inserted_at, `at`, `n`, `_key`, `_id`, `_version`, `_cursor`, `_read_at`, `_deleted`, `_extra`)
SELECT CAST(CURRENT_TIMESTAMP() AS TIMESTAMP), s.`at`, s.`n`, s.`_key`, s.`_id`, s.`_version`, s.`_cursor`, s.`_read_at`, s.`_deleted`, s.`_extra`
FROM (SELECT r.`at` AS `at`, r.`n` AS `n`, r.`_key` AS `_key`, r.`_id` AS `_id`, r.`_version` AS `_version`, r.`_cursor` AS `_cursor`, r.`_read_at` AS `_read_at`, r.`_deleted` AS `_deleted`, r.`_extra` AS `_extra`, 0 + r._tidemark_offset AS _order FROM `demo-tidemark.golden_keyed._tidemark_tail_ID` AS r WHERE r._tidemark_offset >= 0 AND r._tidemark_offset < 2 AND r._key IS NOT NULL) AS s WHERE s._order IN (SELECT c._order FROM _tidemark_changes AS c WHERE c.kind != 'deleted');

UPDATE `demo-tidemark.golden_keyed._tidemark_orders` SET flushed = (SELECT COUNT(*) FROM _tidemark_changes) WHERE TRUE;

SELECT t.* FROM `demo-tidemark.golden_keyed.orders` AS t WHERE TRUE;

