-- A history in format version 1. Every later release must open it, so this file never changes.
PRAGMA user_version = 1;
CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT, export TEXT NOT NULL, file TEXT NOT NULL, kind TEXT NOT NULL,
    state TEXT NOT NULL, process INTEGER NOT NULL, process_started INTEGER NOT NULL, started INTEGER NOT NULL,
    updated INTEGER NOT NULL, row_count INTEGER NOT NULL, summary TEXT, verification TEXT, options TEXT NOT NULL);
CREATE INDEX runs_by_file ON runs (file, kind, id);
CREATE TABLE details (run INTEGER PRIMARY KEY, progress TEXT NOT NULL);

INSERT INTO runs VALUES
(1, 'orders', '/exports/orders.yaml', 'RUN', 'SUCCEEDED', 4001, 1735689659000, 1735689660000, 1735689661500, 120,
 '{"export":"orders","runId":"r1","status":"SUCCEEDED","resumed":true,"read":120,"published":100,"extra":2,
   "bytes":48000,"watermark":{"value":1735689600000000,"isTime":true},"elapsed":"PT1.5S","warnings":["A warning."]}',
 NULL, '{"reload":false,"stageOnly":false,"allowDeletes":false}'),
(2, 'orders', '/exports/orders.yaml', 'RUN', 'FAILED', 4002, 1735689719000, 1735689720000, 1735689720100, 0,
 '{"export":"orders","runId":"r2","status":"FAILED","resumed":false,"read":0,"published":0,"extra":0,"bytes":0,
   "elapsed":"PT0.1S","warnings":[],"failure":{"kind":"NEEDS_FIX","problem":"A problem.","remedy":"A remedy."}}',
 NULL, '{"since":"2025-01-01","reload":true,"stageOnly":false,"allowDeletes":false}'),
(3, 'orders', '/exports/orders.yaml', 'VERIFY', 'SUCCEEDED', 4003, 1735689779000, 1735689780000, 1735689781000, 121, NULL,
 '{"export":"orders","documents":121,"missing":1,"stale":0,"deleted":0,"pending":0,"repaired":0,
   "differences":[{"kind":"MISSING","key":"orders/o7"}],"consistent":false,"warnings":[]}',
 '{"reload":false,"stageOnly":false,"allowDeletes":false}'),
(4, 'orders', '/exports/orders.yaml', 'REPAIR', 'RUNNING', 4004, 1735689839000, 1735689840000, 1735689840200, 60, NULL, NULL,
 '{"reload":false,"stageOnly":false,"allowDeletes":false}');

INSERT INTO details VALUES (1,
 '{"runId":"r1","stage":"CLEANING","resumed":true,"documents":120,"rows":120,"bytes":48000,"rate":0.0,"elapsed":"PT1.5S",
   "cost":{"sourceReads":120,"bytesBilled":0,"dollars":0.0001},
   "batches":[{"number":1,"description":"all documents","stage":"LOADED","documents":120,"rows":120,"bytes":48000,
               "job":{"jobId":"load_1","state":"LOADED","batches":[1],"rows":120,"bytes":48000}}],
   "jobs":[{"jobId":"load_1","state":"LOADED","batches":[1],"rows":120,"bytes":48000}],
   "retries":0,"warnings":["A warning."]}');
