-- first run

SELECT * EXCEPT (_tidemark_shown) FROM (
SELECT t.*, ROW_NUMBER() OVER (PARTITION BY t.document_name ORDER BY t.`timestamp` DESC) = 1 AND NOT (t.operation = 'DELETE') AS _tidemark_shown
FROM `demo-tidemark.golden_firebase.orders` AS t WHERE TRUE
) WHERE _tidemark_shown;

SELECT CASE WHEN (SELECT COUNT(*) FROM `demo-tidemark.golden_firebase._tidemark_orders` WHERE run_id = '') = 1 THEN TRUE ELSE ERROR('Tidemark check failed: FENCE') END;

UPDATE `demo-tidemark.golden_firebase._tidemark_orders` SET format_version = 2, run_id = 'ID', watermark = '2025-06-01T12:00:00Z', source_position = '{…}', verdict = 'matches', export = '{…}', column_map = '{…}', last_run = '{…}', published_at = CURRENT_TIMESTAMP() WHERE TRUE;

SELECT CASE WHEN (SELECT COUNT(*) FROM `demo-tidemark.golden_firebase._tidemark_stage_ID`) = 4 THEN TRUE ELSE ERROR('Tidemark check failed: STAGED_ROWS') END;

CREATE TEMP TABLE _tidemark_changes AS
SELECT CASE WHEN n._key IS NULL THEN 'missing' ELSE 'stale' END AS kind,
  s._key, s._id, s._cursor, s._order, s._deleted, s.has_extra,
  n._cursor AS old_cursor, n._read_at AS old_read_at, n._deleted AS old_deleted
FROM (SELECT r._key, r._id, r._version, r._cursor, r._read_at, r._deleted, r._order, r._extra IS NOT NULL AS has_extra
FROM `demo-tidemark.golden_firebase._tidemark_stage_ID` AS r WHERE r._order >= 0
QUALIFY ROW_NUMBER() OVER (PARTITION BY r._key ORDER BY r._read_at DESC, r._version DESC, r._order DESC) = 1) AS s
LEFT JOIN (SELECT t.document_name AS _key, CAST(NULL AS STRING) AS _id, 0 AS _version, CAST(NULL AS TIMESTAMP) AS _cursor, t.`timestamp` AS _read_at, (t.operation = 'DELETE') AS _deleted
FROM `demo-tidemark.golden_firebase.orders` AS t WHERE TRUE AND TRUE AND t.document_name IN (SELECT r._key FROM `demo-tidemark.golden_firebase._tidemark_stage_ID` AS r)
QUALIFY ROW_NUMBER() OVER (PARTITION BY t.document_name ORDER BY t.`timestamp` DESC) = 1) AS n ON s._key = n._key
WHERE CASE WHEN n._key IS NULL THEN TRUE
  WHEN n._version IS NULL THEN TRUE
  ELSE (TIMESTAMP_MICROS(s._version) > n._read_at OR s._deleted != n._deleted) AND s._read_at > n._read_at AND TRUE END;

INSERT INTO `demo-tidemark.golden_firebase.orders` (`timestamp`, `event_id`, `document_name`, `operation`, `data`, `old_data`, `document_id`)
SELECT CASE WHEN c.old_read_at >= s.`timestamp` THEN s._read_at ELSE s.`timestamp` END,
  s.`event_id`,
  c._key,
  CASE WHEN c._deleted THEN 'DELETE' WHEN s.operation = 'UPDATE' AND COALESCE(c.old_deleted, TRUE) THEN 'CREATE' ELSE s.operation END,
  s.`data`,
  CASE WHEN CASE WHEN c._deleted THEN 'DELETE' WHEN s.operation = 'UPDATE' AND COALESCE(c.old_deleted, TRUE) THEN 'CREATE' ELSE s.operation END IN ('UPDATE', 'DELETE') THEN p.data END,
  COALESCE(c._id, REGEXP_EXTRACT(c._key, '[^/]+$'))
FROM _tidemark_changes AS c LEFT JOIN `demo-tidemark.golden_firebase._tidemark_stage_ID` AS s ON s._order = c._order
LEFT JOIN (SELECT t.document_name AS _key, t.data FROM `demo-tidemark.golden_firebase.orders` AS t WHERE TRUE AND t.document_name IN (SELECT k._key FROM _tidemark_changes AS k WHERE TRUE)
QUALIFY ROW_NUMBER() OVER (PARTITION BY t.document_name ORDER BY t.`timestamp` DESC) = 1) AS p ON p._key = c._key
WHERE TRUE;

UPDATE `demo-tidemark.golden_firebase._tidemark_orders` SET published = (SELECT COUNT(*) FROM _tidemark_changes), extra = (SELECT COUNT(*) FROM _tidemark_changes AS c WHERE c.has_extra AND c.kind != 'deleted'), rewound = COALESCE((SELECT UNIX_MICROS(MAX(c.old_cursor)) FROM _tidemark_changes AS c WHERE c.old_cursor > c._cursor), NULL) WHERE TRUE;

-- later run

SELECT CASE WHEN (SELECT COUNT(*) FROM `demo-tidemark.golden_firebase._tidemark_orders` WHERE run_id = 'ID') = 1 THEN TRUE ELSE ERROR('Tidemark check failed: FENCE') END;

UPDATE `demo-tidemark.golden_firebase._tidemark_orders` SET format_version = 2, run_id = 'ID', watermark = '2025-06-01T12:01:00Z', source_position = '{…}', verdict = 'matches', export = '{…}', column_map = '{…}', last_run = '{…}', published_at = CURRENT_TIMESTAMP() WHERE TRUE;

SELECT CASE WHEN (SELECT COUNT(*) FROM `demo-tidemark.golden_firebase._tidemark_stage_ID`) = 1 THEN TRUE ELSE ERROR('Tidemark check failed: STAGED_ROWS') END;

SELECT CASE WHEN (SELECT 1 AS found FROM `demo-tidemark.golden_firebase.orders` AS t WHERE TRUE AND TRUE LIMIT 1) IS NOT NULL THEN TRUE ELSE ERROR('Tidemark check failed: TABLE_HAS_ROWS') END;

CREATE TEMP TABLE _tidemark_changes AS
SELECT CASE WHEN n._key IS NULL THEN 'missing' ELSE 'stale' END AS kind,
  s._key, s._id, s._cursor, s._order, s._deleted, s.has_extra,
  n._cursor AS old_cursor, n._read_at AS old_read_at, n._deleted AS old_deleted
FROM (SELECT r._key, r._id, r._version, r._cursor, r._read_at, r._deleted, r._order, r._extra IS NOT NULL AS has_extra
FROM `demo-tidemark.golden_firebase._tidemark_stage_ID` AS r WHERE r._order >= 0
QUALIFY ROW_NUMBER() OVER (PARTITION BY r._key ORDER BY r._read_at DESC, r._version DESC, r._order DESC) = 1) AS s
LEFT JOIN (SELECT t.document_name AS _key, CAST(NULL AS STRING) AS _id, 0 AS _version, CAST(NULL AS TIMESTAMP) AS _cursor, t.`timestamp` AS _read_at, (t.operation = 'DELETE') AS _deleted
FROM `demo-tidemark.golden_firebase.orders` AS t WHERE TRUE AND TRUE AND t.document_name IN (SELECT r._key FROM `demo-tidemark.golden_firebase._tidemark_stage_ID` AS r)
QUALIFY ROW_NUMBER() OVER (PARTITION BY t.document_name ORDER BY t.`timestamp` DESC) = 1) AS n ON s._key = n._key
WHERE CASE WHEN n._key IS NULL THEN TRUE
  WHEN n._version IS NULL THEN TRUE
  ELSE (TIMESTAMP_MICROS(s._version) > n._read_at OR s._deleted != n._deleted) AND s._read_at > n._read_at AND TRUE END;

INSERT INTO `demo-tidemark.golden_firebase.orders` (`timestamp`, `event_id`, `document_name`, `operation`, `data`, `old_data`, `document_id`)
SELECT CASE WHEN c.old_read_at >= s.`timestamp` THEN s._read_at ELSE s.`timestamp` END,
  s.`event_id`,
  c._key,
  CASE WHEN c._deleted THEN 'DELETE' WHEN s.operation = 'UPDATE' AND COALESCE(c.old_deleted, TRUE) THEN 'CREATE' ELSE s.operation END,
  s.`data`,
  CASE WHEN CASE WHEN c._deleted THEN 'DELETE' WHEN s.operation = 'UPDATE' AND COALESCE(c.old_deleted, TRUE) THEN 'CREATE' ELSE s.operation END IN ('UPDATE', 'DELETE') THEN p.data END,
  COALESCE(c._id, REGEXP_EXTRACT(c._key, '[^/]+$'))
FROM _tidemark_changes AS c LEFT JOIN `demo-tidemark.golden_firebase._tidemark_stage_ID` AS s ON s._order = c._order
LEFT JOIN (SELECT t.document_name AS _key, t.data FROM `demo-tidemark.golden_firebase.orders` AS t WHERE TRUE AND t.document_name IN (SELECT k._key FROM _tidemark_changes AS k WHERE TRUE)
QUALIFY ROW_NUMBER() OVER (PARTITION BY t.document_name ORDER BY t.`timestamp` DESC) = 1) AS p ON p._key = c._key
WHERE TRUE;

UPDATE `demo-tidemark.golden_firebase._tidemark_orders` SET published = (SELECT COUNT(*) FROM _tidemark_changes), extra = (SELECT COUNT(*) FROM _tidemark_changes AS c WHERE c.has_extra AND c.kind != 'deleted'), rewound = COALESCE((SELECT UNIX_MICROS(MAX(c.old_cursor)) FROM _tidemark_changes AS c WHERE c.old_cursor > c._cursor), NULL) WHERE TRUE;

-- run that finds a delete

SELECT CASE WHEN (SELECT COUNT(*) FROM `demo-tidemark.golden_firebase._tidemark_orders` WHERE run_id = 'ID') = 1 THEN TRUE ELSE ERROR('Tidemark check failed: FENCE') END;

UPDATE `demo-tidemark.golden_firebase._tidemark_orders` SET format_version = 2, run_id = 'ID', watermark = '2025-06-01T12:01:00Z', source_position = '{…}', verdict = 'matches', export = '{…}', column_map = '{…}', last_run = '{…}', published_at = CURRENT_TIMESTAMP() WHERE TRUE;

SELECT CASE WHEN (SELECT COUNT(*) FROM `demo-tidemark.golden_firebase._tidemark_stage_ID`) = 3 THEN TRUE ELSE ERROR('Tidemark check failed: STAGED_ROWS') END;

SELECT CASE WHEN (SELECT 1 AS found FROM `demo-tidemark.golden_firebase.orders` AS t WHERE TRUE AND TRUE LIMIT 1) IS NOT NULL THEN TRUE ELSE ERROR('Tidemark check failed: TABLE_HAS_ROWS') END;

CREATE TEMP TABLE _tidemark_fates AS
WITH _tidemark_contested AS (SELECT r._key FROM `demo-tidemark.golden_firebase._tidemark_stage_ID` AS r WHERE r._order >= 0
UNION ALL
SELECT d._key FROM (SELECT r.*, REPLACE(REPLACE(REPLACE(r._key, '\u0001', '\u0001\u0003'), '\u0000', '\u0001\u0002'), '/', '\u0001\u0001') AS _name FROM (SELECT t.document_name AS _key, CAST(NULL AS STRING) AS _id, 0 AS _version, CAST(NULL AS TIMESTAMP) AS _cursor, t.`timestamp` AS _read_at, (t.operation = 'DELETE') AS _deleted
FROM `demo-tidemark.golden_firebase.orders` AS t WHERE TRUE AND t.document_name IS NOT NULL) AS r) AS d WHERE ((CASE WHEN d._name IS NOT NULL THEN CASE WHEN d._name < 'projects\u0001\u0001P\u0001\u0001databases\u0001\u0001(default)\u0001\u0001documents\u0001\u0001orders\u0001\u0001o5' THEN NULL ELSE 0 END END) IS NOT NULL) AND TRUE AND (d._read_at IS NULL OR d._read_at < TIMESTAMP 'NOW'))
SELECT d.* FROM (SELECT d._key, d._id, d._cursor, d._read_at, d._name, d.staged, d.has_row,
  CASE WHEN d.fate = 'ended' THEN NULL
    WHEN NOT d.staged AND d.has_row AND FALSE THEN 'copy'
    WHEN NOT d.staged AND (d.fate = 'gone' OR (((CASE WHEN d._name IS NOT NULL THEN CASE WHEN d._name < 'projects\u0001\u0001P\u0001\u0001databases\u0001\u0001(default)\u0001\u0001documents\u0001\u0001orders\u0001\u0001o5' THEN NULL ELSE 0 END END) IS NOT NULL) AND TRUE AND (d._read_at IS NULL OR d._read_at < TIMESTAMP 'NOW'))) THEN CASE WHEN NOT d.has_row THEN NULL WHEN d.key_staged THEN 'replaced' ELSE 'gone' END
    WHEN d.has_row AND d.fate IN ('gone', 'shared') THEN 'live'
    WHEN d.fate != 'gone' THEN d.fate END AS fate
FROM (SELECT w._key, w._id, w._cursor, w._read_at, w.fate, REPLACE(REPLACE(REPLACE(w._key, '\u0001', '\u0001\u0003'), '\u0000', '\u0001\u0002'), '/', '\u0001\u0001') AS _name,
  MIN(w.witness) OVER (PARTITION BY w._key) = 1 AS staged,
  MIN(w.witness) OVER (PARTITION BY w._key) = 1 AS key_staged,
  MAX(CASE WHEN w.witness = 3 AND w.fate = 'live' THEN 1 ELSE 0 END) OVER (PARTITION BY w._key) = 1 AS has_row
FROM (SELECT r._key, r._id, r._cursor, r._read_at, CASE WHEN r._deleted THEN 'deleted' ELSE 'live' END AS fate, 1 AS witness FROM `demo-tidemark.golden_firebase._tidemark_stage_ID` AS r WHERE r._order >= 0
UNION ALL
SELECT r._key, r._id, r._cursor, r._read_at, CASE WHEN r._deleted THEN 'ended' ELSE 'live' END AS fate, 3 AS witness FROM (SELECT t.document_name AS _key, CAST(NULL AS STRING) AS _id, 0 AS _version, CAST(NULL AS TIMESTAMP) AS _cursor, t.`timestamp` AS _read_at, (t.operation = 'DELETE') AS _deleted
FROM `demo-tidemark.golden_firebase.orders` AS t WHERE TRUE AND t.document_name IN (SELECT c._key FROM _tidemark_contested AS c)
QUALIFY ROW_NUMBER() OVER (PARTITION BY t.document_name ORDER BY t.`timestamp` DESC) = 1) AS r) AS w WHERE TRUE
QUALIFY ROW_NUMBER() OVER (PARTITION BY w._key ORDER BY w._read_at DESC NULLS LAST, w.witness, w._cursor DESC NULLS LAST) = 1) AS d) AS d WHERE d.fate IS NOT NULL AND d.fate != 'live';

CREATE TEMP TABLE _tidemark_changes AS
SELECT CASE WHEN n._key IS NULL THEN 'missing' ELSE 'stale' END AS kind,
  s._key, s._id, s._cursor, s._order, s._deleted, s.has_extra,
  n._cursor AS old_cursor, n._read_at AS old_read_at, n._deleted AS old_deleted
FROM (SELECT r._key, r._id, r._version, r._cursor, r._read_at, r._deleted, r._order, r._extra IS NOT NULL AS has_extra
FROM `demo-tidemark.golden_firebase._tidemark_stage_ID` AS r WHERE r._order >= 0
QUALIFY ROW_NUMBER() OVER (PARTITION BY r._key ORDER BY r._read_at DESC, r._version DESC, r._order DESC) = 1) AS s
LEFT JOIN (SELECT t.document_name AS _key, CAST(NULL AS STRING) AS _id, 0 AS _version, CAST(NULL AS TIMESTAMP) AS _cursor, t.`timestamp` AS _read_at, (t.operation = 'DELETE') AS _deleted
FROM `demo-tidemark.golden_firebase.orders` AS t WHERE TRUE AND TRUE AND t.document_name IN (SELECT r._key FROM `demo-tidemark.golden_firebase._tidemark_stage_ID` AS r)
QUALIFY ROW_NUMBER() OVER (PARTITION BY t.document_name ORDER BY t.`timestamp` DESC) = 1) AS n ON s._key = n._key
WHERE CASE WHEN n._key IS NULL THEN TRUE
  WHEN n._version IS NULL THEN TRUE
  ELSE (TIMESTAMP_MICROS(s._version) > n._read_at OR s._deleted != n._deleted) AND s._read_at > n._read_at AND TRUE END
UNION ALL
SELECT 'deleted', f._key, f._id, f._cursor, CAST(NULL AS INT64), TRUE, FALSE, f._cursor, f._read_at, FALSE FROM _tidemark_fates AS f WHERE f.fate IN ('gone', 'copy');

INSERT INTO `demo-tidemark.golden_firebase.orders` (`timestamp`, `event_id`, `document_name`, `operation`, `data`, `old_data`, `document_id`)
SELECT CASE WHEN c.kind = 'deleted' THEN TIMESTAMP 'NOW' WHEN c.old_read_at >= s.`timestamp` THEN s._read_at ELSE s.`timestamp` END,
  COALESCE(s.event_id, 'MICROS-' || c._key),
  c._key,
  CASE WHEN c._deleted THEN 'DELETE' WHEN s.operation = 'UPDATE' AND COALESCE(c.old_deleted, TRUE) THEN 'CREATE' ELSE s.operation END,
  s.`data`,
  CASE WHEN CASE WHEN c._deleted THEN 'DELETE' WHEN s.operation = 'UPDATE' AND COALESCE(c.old_deleted, TRUE) THEN 'CREATE' ELSE s.operation END IN ('UPDATE', 'DELETE') THEN p.data END,
  COALESCE(c._id, REGEXP_EXTRACT(c._key, '[^/]+$'))
FROM _tidemark_changes AS c LEFT JOIN `demo-tidemark.golden_firebase._tidemark_stage_ID` AS s ON s._order = c._order
LEFT JOIN (SELECT t.document_name AS _key, t.data FROM `demo-tidemark.golden_firebase.orders` AS t WHERE TRUE AND t.document_name IN (SELECT k._key FROM _tidemark_changes AS k WHERE TRUE)
QUALIFY ROW_NUMBER() OVER (PARTITION BY t.document_name ORDER BY t.`timestamp` DESC) = 1) AS p ON p._key = c._key
WHERE TRUE;

UPDATE `demo-tidemark.golden_firebase._tidemark_orders` SET published = (SELECT COUNT(*) FROM _tidemark_changes), extra = (SELECT COUNT(*) FROM _tidemark_changes AS c WHERE c.has_extra AND c.kind != 'deleted'), rewound = COALESCE((SELECT UNIX_MICROS(MAX(c.old_cursor)) FROM _tidemark_changes AS c WHERE c.old_cursor > c._cursor), NULL) WHERE TRUE;

-- repair

SELECT CASE WHEN (SELECT COUNT(*) FROM `demo-tidemark.golden_firebase._tidemark_orders` WHERE run_id = 'ID') = 1 THEN TRUE ELSE ERROR('Tidemark check failed: FENCE') END;

UPDATE `demo-tidemark.golden_firebase._tidemark_orders` SET format_version = 2, run_id = 'ID', watermark = '2025-06-01T12:01:00Z', source_position = '{…}', verdict = 'matches', export = '{…}', column_map = '{…}', last_run = '{…}', published_at = CURRENT_TIMESTAMP() WHERE TRUE;

SELECT CASE WHEN (SELECT COUNT(*) FROM `demo-tidemark.golden_firebase._tidemark_stage_ID`) = 3 THEN TRUE ELSE ERROR('Tidemark check failed: STAGED_ROWS') END;

CREATE TEMP TABLE _tidemark_fates AS
SELECT d.* FROM (SELECT d._key, d._id, d._cursor, d._read_at, d._name, d.staged, d.has_row,
  CASE WHEN d.fate = 'ended' THEN NULL
    WHEN NOT d.staged AND d.has_row AND FALSE THEN 'copy'
    WHEN NOT d.staged AND (d.fate = 'gone' OR (TRUE AND TRUE AND (d._read_at IS NULL OR d._read_at < TIMESTAMP 'NOW'))) THEN CASE WHEN NOT d.has_row THEN NULL WHEN d.key_staged THEN 'replaced' ELSE 'gone' END
    WHEN d.has_row AND d.fate IN ('gone', 'shared') THEN 'live'
    WHEN d.fate != 'gone' THEN d.fate END AS fate
FROM (SELECT w._key, w._id, w._cursor, w._read_at, w.fate, REPLACE(REPLACE(REPLACE(w._key, '\u0001', '\u0001\u0003'), '\u0000', '\u0001\u0002'), '/', '\u0001\u0001') AS _name,
  MIN(w.witness) OVER (PARTITION BY w._key) = 1 AS staged,
  MIN(w.witness) OVER (PARTITION BY w._key) = 1 AS key_staged,
  MAX(CASE WHEN w.witness = 3 AND w.fate = 'live' THEN 1 ELSE 0 END) OVER (PARTITION BY w._key) = 1 AS has_row
FROM (SELECT r._key, r._id, r._cursor, r._read_at, CASE WHEN r._deleted THEN 'deleted' ELSE 'live' END AS fate, 1 AS witness FROM `demo-tidemark.golden_firebase._tidemark_stage_ID` AS r WHERE r._order >= 0
UNION ALL
SELECT r._key, r._id, r._cursor, r._read_at, CASE WHEN r._deleted THEN 'ended' ELSE 'live' END AS fate, 3 AS witness FROM (SELECT t.document_name AS _key, CAST(NULL AS STRING) AS _id, 0 AS _version, CAST(NULL AS TIMESTAMP) AS _cursor, t.`timestamp` AS _read_at, (t.operation = 'DELETE') AS _deleted
FROM `demo-tidemark.golden_firebase.orders` AS t WHERE TRUE AND t.document_name IS NOT NULL
QUALIFY ROW_NUMBER() OVER (PARTITION BY t.document_name ORDER BY t.`timestamp` DESC) = 1) AS r) AS w WHERE TRUE
QUALIFY ROW_NUMBER() OVER (PARTITION BY w._key ORDER BY w._read_at DESC NULLS LAST, w.witness, w._cursor DESC NULLS LAST) = 1) AS d) AS d WHERE d.fate IS NOT NULL AND d.fate != 'live';

CREATE TEMP TABLE _tidemark_changes AS
SELECT CASE WHEN n._key IS NULL THEN 'missing' ELSE 'stale' END AS kind,
  s._key, s._id, s._cursor, s._order, s._deleted, s.has_extra,
  n._cursor AS old_cursor, n._read_at AS old_read_at, n._deleted AS old_deleted
FROM (SELECT r._key, r._id, r._version, r._cursor, r._read_at, r._deleted, r._order, r._extra IS NOT NULL AS has_extra
FROM `demo-tidemark.golden_firebase._tidemark_stage_ID` AS r WHERE r._order >= 0
QUALIFY ROW_NUMBER() OVER (PARTITION BY r._key ORDER BY r._read_at DESC, r._version DESC, r._order DESC) = 1) AS s
LEFT JOIN (SELECT t.document_name AS _key, CAST(NULL AS STRING) AS _id, 0 AS _version, CAST(NULL AS TIMESTAMP) AS _cursor, t.`timestamp` AS _read_at, (t.operation = 'DELETE') AS _deleted
FROM `demo-tidemark.golden_firebase.orders` AS t WHERE TRUE AND TRUE AND t.document_name IN (SELECT r._key FROM `demo-tidemark.golden_firebase._tidemark_stage_ID` AS r)
QUALIFY ROW_NUMBER() OVER (PARTITION BY t.document_name ORDER BY t.`timestamp` DESC) = 1) AS n ON s._key = n._key
WHERE CASE WHEN n._key IS NULL THEN TRUE
  WHEN n._version IS NULL THEN TRUE
  ELSE (TIMESTAMP_MICROS(s._version) > n._read_at OR s._deleted != n._deleted) AND s._read_at > n._read_at AND TRUE END
UNION ALL
SELECT 'deleted', f._key, f._id, f._cursor, CAST(NULL AS INT64), TRUE, FALSE, f._cursor, f._read_at, FALSE FROM _tidemark_fates AS f WHERE f.fate IN ('gone', 'copy');

INSERT INTO `demo-tidemark.golden_firebase.orders` (`timestamp`, `event_id`, `document_name`, `operation`, `data`, `old_data`, `document_id`)
SELECT CASE WHEN c.kind = 'deleted' THEN TIMESTAMP 'NOW' WHEN c.old_read_at >= s.`timestamp` THEN s._read_at ELSE s.`timestamp` END,
  COALESCE(s.event_id, 'MICROS-' || c._key),
  c._key,
  CASE WHEN c._deleted THEN 'DELETE' WHEN s.operation = 'UPDATE' AND COALESCE(c.old_deleted, TRUE) THEN 'CREATE' ELSE s.operation END,
  s.`data`,
  CASE WHEN CASE WHEN c._deleted THEN 'DELETE' WHEN s.operation = 'UPDATE' AND COALESCE(c.old_deleted, TRUE) THEN 'CREATE' ELSE s.operation END IN ('UPDATE', 'DELETE') THEN p.data END,
  COALESCE(c._id, REGEXP_EXTRACT(c._key, '[^/]+$'))
FROM _tidemark_changes AS c LEFT JOIN `demo-tidemark.golden_firebase._tidemark_stage_ID` AS s ON s._order = c._order
LEFT JOIN (SELECT t.document_name AS _key, t.data FROM `demo-tidemark.golden_firebase.orders` AS t WHERE TRUE AND t.document_name IN (SELECT k._key FROM _tidemark_changes AS k WHERE TRUE)
QUALIFY ROW_NUMBER() OVER (PARTITION BY t.document_name ORDER BY t.`timestamp` DESC) = 1) AS p ON p._key = c._key
WHERE TRUE;

UPDATE `demo-tidemark.golden_firebase._tidemark_orders` SET published = (SELECT COUNT(*) FROM _tidemark_changes), extra = (SELECT COUNT(*) FROM _tidemark_changes AS c WHERE c.has_extra AND c.kind != 'deleted'), rewound = COALESCE((SELECT UNIX_MICROS(MAX(c.old_cursor)) FROM _tidemark_changes AS c WHERE c.old_cursor > c._cursor), NULL) WHERE TRUE;

-- flush

UPDATE `demo-tidemark.golden_firebase._tidemark_orders` SET format_version = 2, follower = 'ID', old_flush = COALESCE(old_flush, follower IS NOT NULL), tails = CASE WHEN follower != '' THEN tails END, feed_position = CASE WHEN followed_until IS NULL THEN 'NOW' ELSE feed_position END, followed_until = COALESCE(followed_until, TIMESTAMP 'NOW') WHERE TRUE;

SELECT CASE WHEN (SELECT COUNT(*) FROM `demo-tidemark.golden_firebase._tidemark_orders` WHERE run_id = 'ID' AND follower = 'ID' AND COALESCE(flush_id, '') = '') = 1 THEN TRUE ELSE ERROR('Tidemark check failed: FENCE') END;

UPDATE `demo-tidemark.golden_firebase._tidemark_orders` SET flush_id = 'ID', followed_until = TIMESTAMP 'NOW', feed_position = 'NOW', flush_read_at = TIMESTAMP 'NOW', flushed_at = CURRENT_TIMESTAMP() WHERE TRUE;

SELECT CASE WHEN (SELECT COUNT(*) FROM `demo-tidemark.golden_firebase._tidemark_stage_ID`) = 2 THEN TRUE ELSE ERROR('Tidemark check failed: STAGED_ROWS') END;

SELECT CASE WHEN (SELECT 1 AS found FROM `demo-tidemark.golden_firebase.orders` AS t WHERE TRUE AND TRUE LIMIT 1) IS NOT NULL THEN TRUE ELSE ERROR('Tidemark check failed: TABLE_HAS_ROWS') END;

CREATE TEMP TABLE _tidemark_changes AS
SELECT CASE WHEN n._key IS NULL THEN 'missing' ELSE 'stale' END AS kind,
  s._key, s._id, s._cursor, s._order, s._deleted, s.has_extra,
  n._cursor AS old_cursor, n._read_at AS old_read_at, n._deleted AS old_deleted
FROM (SELECT r._key, r._id, r._version, r._cursor, r._read_at, r._deleted, r._order, r._extra IS NOT NULL AS has_extra, LAG(r._read_at) OVER (PARTITION BY r._key ORDER BY r._order) AS follows
FROM `demo-tidemark.golden_firebase._tidemark_stage_ID` AS r WHERE r._order >= 0
QUALIFY NOT COALESCE(r._read_at <= MAX(r._read_at) OVER (PARTITION BY r._key ORDER BY r._order ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) OR (r._deleted AND LAG(r._deleted) OVER (PARTITION BY r._key ORDER BY r._order)), FALSE)) AS s
LEFT JOIN (SELECT t.document_name AS _key, CAST(NULL AS STRING) AS _id, 0 AS _version, CAST(NULL AS TIMESTAMP) AS _cursor, t.`timestamp` AS _read_at, (t.operation = 'DELETE') AS _deleted
FROM `demo-tidemark.golden_firebase.orders` AS t WHERE TRUE AND t.`timestamp` > TIMESTAMP 'NOW' AND t.document_name IN (SELECT r._key FROM `demo-tidemark.golden_firebase._tidemark_stage_ID` AS r)
QUALIFY ROW_NUMBER() OVER (PARTITION BY t.document_name ORDER BY t.`timestamp` DESC) = 1) AS n ON s._key = n._key
WHERE CASE WHEN n._key IS NULL THEN TRUE
  WHEN n._version IS NULL THEN TRUE
  ELSE (TIMESTAMP_MICROS(s._version) > n._read_at OR s._deleted != n._deleted OR s.follows > n._read_at) AND s._read_at > n._read_at AND TRUE END;

INSERT INTO `demo-tidemark.golden_firebase.orders` (`timestamp`, `event_id`, `document_name`, `operation`, `data`, `old_data`, `document_id`)
SELECT CASE WHEN c.old_read_at >= s.`timestamp` THEN s._read_at ELSE s.`timestamp` END,
  s.`event_id`,
  c._key,
  CASE WHEN s.operation = 'CREATE' AND NOT c.old_deleted AND ROW_NUMBER() OVER (PARTITION BY c._key ORDER BY c._order) = 1 THEN 'UPDATE' ELSE s.operation END,
  s.`data`,
  CASE WHEN CASE WHEN s.operation = 'CREATE' AND NOT c.old_deleted AND ROW_NUMBER() OVER (PARTITION BY c._key ORDER BY c._order) = 1 THEN 'UPDATE' ELSE s.operation END IN ('UPDATE', 'DELETE') THEN CASE WHEN ROW_NUMBER() OVER (PARTITION BY c._key ORDER BY c._order) = 1 THEN p.data ELSE LAG(s.data) OVER (PARTITION BY c._key ORDER BY c._order) END END,
  COALESCE(c._id, REGEXP_EXTRACT(c._key, '[^/]+$'))
FROM _tidemark_changes AS c LEFT JOIN `demo-tidemark.golden_firebase._tidemark_stage_ID` AS s ON s._order = c._order
LEFT JOIN (SELECT t.document_name AS _key, t.data FROM `demo-tidemark.golden_firebase.orders` AS t WHERE TRUE AND t.document_name IN (SELECT k._key FROM _tidemark_changes AS k WHERE TRUE)
QUALIFY ROW_NUMBER() OVER (PARTITION BY t.document_name ORDER BY t.`timestamp` DESC) = 1) AS p ON p._key = c._key
WHERE TRUE;

UPDATE `demo-tidemark.golden_firebase._tidemark_orders` SET flushed = (SELECT COUNT(*) FROM _tidemark_changes) WHERE TRUE;

