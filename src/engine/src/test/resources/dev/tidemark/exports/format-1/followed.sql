CREATE TABLE format_one_followed.orders (
  `at` TIMESTAMP OPTIONS (description = 'Source field: at'),
  `n` INT64 OPTIONS (description = 'Source field: n'),
  `_key` STRING OPTIONS (description = 'Identifies the document.'),
  `_id` STRING OPTIONS (description = 'The document\'s own id.'),
  `_version` INT64 OPTIONS (description = 'Changes when the document does.'),
  `_cursor` TIMESTAMP OPTIONS (description = 'The value of the export\'s cursor.'),
  `_read_at` TIMESTAMP OPTIONS (description = 'When the document was read.'),
  `_inserted_at` TIMESTAMP OPTIONS (description = 'When the row was published.'),
  `_deleted` BOOL OPTIONS (description = 'The document is marked as deleted, or is gone.'),
  `_extra` JSON OPTIONS (description = 'Values that fit no column, by source path.'));
INSERT INTO format_one_followed.orders VALUES (
  TIMESTAMP '2025-06-01T12:00:00Z',
  1,
  'orders/a',
  'a',
  1798712003746334,
  TIMESTAMP '2025-06-01T12:00:00Z',
  TIMESTAMP '2026-12-31T10:13:32.692054Z',
  TIMESTAMP '2026-12-31T10:13:33.936675Z',
  false,
  NULL);
INSERT INTO format_one_followed.orders VALUES (
  TIMESTAMP '2025-06-01T12:00:00Z',
  1,
  'orders/b',
  'b',
  1798712003746334,
  TIMESTAMP '2025-06-01T12:00:00Z',
  TIMESTAMP '2026-12-31T10:13:32.692054Z',
  TIMESTAMP '2026-12-31T10:13:33.936675Z',
  false,
  NULL);
INSERT INTO format_one_followed.orders VALUES (
  TIMESTAMP '2025-06-01T12:00:00Z',
  2,
  'orders/a',
  'a',
  1798712016070553,
  TIMESTAMP '2025-06-01T12:00:00Z',
  TIMESTAMP '2026-12-31T10:13:36.070553Z',
  TIMESTAMP '2026-12-31T10:13:36.484108Z',
  false,
  NULL);
INSERT INTO format_one_followed.orders VALUES (
  NULL,
  NULL,
  'orders/b',
  'b',
  0,
  NULL,
  TIMESTAMP '2026-12-31T10:13:36.106678Z',
  TIMESTAMP '2026-12-31T10:13:46.213419Z',
  true,
  NULL);
CREATE TABLE format_one_followed._tidemark_orders (
  `format_version` INT64,
  `run_id` STRING,
  `watermark` STRING,
  `export` STRING,
  `column_map` STRING,
  `last_run` STRING,
  `published` INT64,
  `extra` INT64,
  `published_at` TIMESTAMP,
  `follower` STRING,
  `followed_until` TIMESTAMP,
  `flush_id` STRING,
  `flush_read_at` TIMESTAMP,
  `flushed` INT64,
  `flushed_at` TIMESTAMP);
INSERT INTO format_one_followed._tidemark_orders VALUES (
  1,
  '20261231_101331_6585f5bc',
  '2025-06-01T12:00:00Z',
  '{"table":"bigquery demo-tidemark.format_one_followed.orders","source":"firestore FIRESTORE_PROJECT/(default)/orders","filter":"","key":"","cursor":"at","cursorKind":"TIMESTAMP","masking":"","keepsHistory":true}',
  '{"fields":[{"source":"at","name":"at","type":"TIMESTAMP"},{"source":"n","name":"n","type":"INT64"}]}',
  '{"export":"orders","staged":2,"readUntil":"2026-12-31T10:13:32.692054Z","receipts":[]}',
  2,
  0,
  TIMESTAMP '2026-12-31T10:13:33.936675Z',
  '20261231_101325_ac920550',
  TIMESTAMP '2026-12-31T10:13:36.106678Z',
  '20261231_101346_447accae',
  TIMESTAMP '2026-12-31T10:13:36.106678Z',
  1,
  TIMESTAMP '2026-12-31T10:13:46.213419Z');
CREATE VIEW format_one_followed.orders_latest OPTIONS (description = 'The newest row of each key in orders, deleted ones left out. Made by Tidemark (39e16770).') AS
SELECT * EXCEPT (_tidemark_shown) FROM (
SELECT t.*, ROW_NUMBER() OVER (PARTITION BY t._key ORDER BY t._read_at DESC NULLS LAST, t._version DESC) = 1 AND NOT COALESCE(t._deleted, FALSE) AS _tidemark_shown
FROM `demo-tidemark.format_one_followed.orders` AS t WHERE TRUE
) WHERE _tidemark_shown;
