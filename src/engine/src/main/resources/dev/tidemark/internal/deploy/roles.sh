#!/usr/bin/env bash
# Turns on the APIs, makes the service account and the secrets, and grants what the build and the exports need.
# It can be run again.
set -euo pipefail
cd "$(dirname "$0")"
# shellcheck source-path=SCRIPTDIR
. ./settings.sh
require_own_name
member=serviceAccount:$account

on_project() {
  patiently gcloud projects add-iam-policy-binding "$1" --member="$member" --role="$2" --condition=None --format=none
}

on_dataset() {
  patiently bq --headless --project_id="$project" query --use_legacy_sql=false "GRANT \`$2\` ON SCHEMA \`$1\` TO \"$member\""
}

on_bucket() {
  patiently gcloud storage buckets add-iam-policy-binding "gs://$1" --member="$member" --role="$2" --format=none
}

# Google's services can take a minute or two to learn of a new service account.
patiently() {
  local _
  for _ in 1 2 3 4 5 6 7 8; do
    "$@" && return
    echo "Trying again in 15 seconds." >&2
    sleep 15
  done
  "$@"
}

enable_apis artifactregistry bigquery bigquerystorage cloudbuild cloudresourcemanager iam run secretmanager storage

# Cloud Build builds the image as the project's default account, which in a new project has no role.
builder=$(gcloud builds get-default-service-account --project="$project" --region="$region" \
  --format='value(serviceAccountEmail)')
member=serviceAccount:${builder##*/} on_project "$project" roles/run.builder

gcloud iam service-accounts describe "$account" --project="$project" --format=none 2>/dev/null ||
  gcloud iam service-accounts create "$job" --project="$project" --display-name=Tidemark
patiently gcloud iam service-accounts update "$account" --project="$project" --description="Writes to ${targets[*]}" --format=none

for variable in ${variables[@]+"${variables[@]}"}; do
  if ! gcloud secrets describe "$job-$variable" --project="$project" --format=none 2>/dev/null; then
    value=${!variable:-}
    [ -n "$value" ] || IFS= read -rsp "$variable: " value || true
    if [ -z "$value" ]; then
      echo "The secret $variable has no value. Set the variable of that name, and run this script again." >&2
      exit 1
    fi
    printf %s "$value" | gcloud secrets create "$job-$variable" --project="$project" --data-file=-
  fi
  patiently gcloud secrets add-iam-policy-binding "$job-$variable" --project="$project" --member="$member" \
    --role=roles/secretmanager.secretAccessor --format=none
done

{{grants}}
