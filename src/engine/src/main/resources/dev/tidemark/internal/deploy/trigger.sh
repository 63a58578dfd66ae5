#!/usr/bin/env bash
# Makes or updates the Cloud Scheduler triggers that start the job.
set -euo pipefail
cd "$(dirname "$0")"
# shellcheck source-path=SCRIPTDIR
. ./settings.sh
[ -n "$triggers" ] || { echo "Everything is followed, so there is no job to start."; exit; }
require_own_name

# Takes the kind of work, a cron expression, its time zone, and Tidemark's arguments as a JSON array.
trigger() {
  local verb=create headers=--headers
  if gcloud scheduler jobs describe "$job-$1" --project="$project" --location="$region" --format=none 2>/dev/null; then
    verb=update headers=--update-headers
  fi
  gcloud scheduler jobs "$verb" http "$job-$1" --project="$project" --location="$region" \
    --description="Tidemark: $1 of $export_name" --schedule="$2" --time-zone="$3" \
    --uri="https://run.googleapis.com/v2/projects/$project/locations/$region/jobs/$job:run" \
    --http-method=post --oauth-service-account-email="$account" "$headers=Content-Type=application/json" \
    --message-body="{\"overrides\": {\"containerOverrides\": [{\"args\": $4}]}}"
}

enable_apis cloudscheduler

gcloud run jobs add-iam-policy-binding "$job" --project="$project" --region="$region" \
  --member="serviceAccount:$account" --role=roles/run.jobsExecutorWithOverrides --format=none

{{triggers}}
