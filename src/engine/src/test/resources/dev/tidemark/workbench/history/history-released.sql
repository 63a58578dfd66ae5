-- A dump of the history that release 0.1.0 wrote for a run, a verification and a failed run, with shortened paths.
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE details (run INTEGER PRIMARY KEY, progress TEXT NOT NULL);
INSERT INTO "details" VALUES(1,'{"runId":"20261231_065400_65fa6de6","stage":"CLEANING","resumed":false,"documents":2,"rows":2,"bytes":353,"rate":0.0,"elapsed":"PT2.992681842S","cost":{"sourceReads":0,"bytesBilled":0,"dollars":0.0},"batches":[{"number":1,"description":"from the first line","stage":"LOADED","documents":2,"rows":2,"bytes":353,"job":{"jobId":"tidemark_20261231_065402_c94dc33c_1","state":"LOADED","batches":[1],"rows":2,"bytes":353}}],"jobs":[{"jobId":"tidemark_20261231_065402_c94dc33c_1","state":"LOADED","batches":[1],"rows":2,"bytes":353}],"retries":0,"warnings":["1 document cannot be tracked, for want of a usable at. Only a full scan, such as verify --repair, sees edits to them."],"summary":{"export":"orders","runId":"20261231_065400_65fa6de6","status":"SUCCEEDED","resumed":false,"read":2,"published":2,"extra":0,"bytes":353,"watermark":{"value":1735725600000000,"isTime":true},"elapsed":"PT2.992681842S","warnings":["1 document cannot be tracked, for want of a usable at. Only a full scan, such as verify --repair, sees edits to them."]}}');
INSERT INTO "details" VALUES(2,'{"runId":"20261231_065405_2cee6bbd","stage":"COMPARING","resumed":false,"documents":3,"rows":3,"bytes":478,"rate":0.0,"elapsed":"PT2.104154725S","cost":{"sourceReads":0,"bytesBilled":0,"dollars":0.0},"batches":[{"number":1,"description":"from the first line","stage":"LOADED","documents":3,"rows":3,"bytes":478,"job":{"jobId":"tidemark_20261231_065407_9233d09b_1","state":"LOADED","batches":[1],"rows":3,"bytes":478}}],"jobs":[{"jobId":"tidemark_20261231_065407_9233d09b_1","state":"LOADED","batches":[1],"rows":3,"bytes":478}],"retries":0,"warnings":["1 document cannot be tracked, for want of a usable at. Only a full scan, such as verify --repair, sees edits to them."]}');
INSERT INTO "details" VALUES(3,'{"runId":"20261231_065409_b55c8fb5","stage":"PLANNING","resumed":false,"documents":0,"rows":0,"bytes":0,"rate":0.0,"elapsed":"PT1.227132912S","batches":[],"jobs":[],"retries":0,"warnings":[],"summary":{"export":"orders","runId":"20261231_065409_b55c8fb5","status":"FAILED","resumed":false,"read":0,"published":0,"extra":0,"bytes":0,"elapsed":"PT1.227132912S","warnings":[],"failure":{"kind":"NEEDS_FIX","problem":"--since last week is no value of the cursor at.","remedy":"Write a date or time such as 2026-03-01 or 2026-03-01T12:00:00Z."}}}');
CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    export TEXT NOT NULL,
    file TEXT NOT NULL,
    kind TEXT NOT NULL,
    state TEXT NOT NULL,
    process INTEGER NOT NULL,
    process_started INTEGER NOT NULL,
    started INTEGER NOT NULL,
    updated INTEGER NOT NULL,
    row_count INTEGER NOT NULL,
    summary TEXT,
    verification TEXT,
    options TEXT NOT NULL);
INSERT INTO "runs" VALUES(1,'orders','/exports/orders.yaml','RUN','SUCCEEDED',5302,1798699967120,1798700040349,1798700043779,2,'{"export":"orders","runId":"20261231_065400_65fa6de6","status":"SUCCEEDED","resumed":false,"read":2,"published":2,"extra":0,"bytes":353,"watermark":{"value":1735725600000000,"isTime":true},"elapsed":"PT2.992681842S","warnings":["1 document cannot be tracked, for want of a usable at. Only a full scan, such as verify --repair, sees edits to them."]}',NULL,'{"reload":false,"stageOnly":false,"allowDeletes":false}');
INSERT INTO "runs" VALUES(2,'orders','/exports/orders.yaml','VERIFY','SUCCEEDED',7053,1798700043930,1798700045529,1798700048099,3,NULL,'{"export":"orders","documents":3,"missing":1,"stale":0,"deleted":0,"pending":0,"repaired":0,"differences":[{"kind":"MISSING","key":"c"}],"consistent":false,"warnings":["1 document cannot be tracked, for want of a usable at. Only a full scan, such as verify --repair, sees edits to them."]}','{"reload":false,"stageOnly":false,"allowDeletes":false}');
INSERT INTO "runs" VALUES(3,'orders','/exports/orders.yaml','RUN','FAILED',7136,1798700048180,1798700049385,1798700051020,0,'{"export":"orders","runId":"20261231_065409_b55c8fb5","status":"FAILED","resumed":false,"read":0,"published":0,"extra":0,"bytes":0,"elapsed":"PT1.227132912S","warnings":[],"failure":{"kind":"NEEDS_FIX","problem":"--since last week is no value of the cursor at.","remedy":"Write a date or time such as 2026-03-01 or 2026-03-01T12:00:00Z."}}',NULL,'{"since":"last week","reload":false,"stageOnly":false,"allowDeletes":false}');
CREATE INDEX runs_by_file ON runs (file, kind, id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('runs',3);
COMMIT;
