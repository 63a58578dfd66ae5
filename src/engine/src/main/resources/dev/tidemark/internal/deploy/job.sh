#!/usr/bin/env bash
# Builds the Dockerfile with Cloud Build. Makes or updates the job for schedules and the service for followers, and
# removes what an earlier deployment of this name made and this one does not need.
set -euo pipefail
cd "$(dirname "$0")"
# shellcheck source-path=SCRIPTDIR
. ./settings.sh
require_own_name

secrets=--clear-secrets
if [ "${#variables[@]}" -gt 0 ]; then
  list=
  for variable in "${variables[@]}"; do
    list+=,$variable=$job-$variable:latest
  done
  secrets=--set-secrets=${list#,}
fi
place=(--project="$project" --region="$region")
shared=("${place[@]}" --service-account="$account" --memory="$memory" "$secrets" --env-vars-file=variables.yaml
  ${vpc[@]+"${vpc[@]}"})

if [ -n "$triggers" ]; then
  # An export that reaches the time limit loses only its unfinished batches: the next attempt resumes.
  gcloud run jobs deploy "$job" "${shared[@]}" --source=. --cpu=2 --tasks=1 --task-timeout=6h --max-retries="$retries"
fi

if [ "$follows" = true ]; then
  image=--source=.
  if [ -n "$triggers" ]; then
    image=--image=$(gcloud run jobs describe "$job" "${place[@]}" \
      --format='value(spec.template.spec.template.spec.containers[0].image)')
  fi
  # Followers work between requests, so the one instance keeps its processor and is never scaled away.
  gcloud run deploy "$job-follow" "${shared[@]}" "$image" --cpu=1 --no-cpu-throttling --min-instances=1 --max-instances=1 \
    --no-allow-unauthenticated --ingress=internal --port=8080 \
    --liveness-probe=httpGet.path=/healthz,httpGet.port=8080,periodSeconds=60,timeoutSeconds=30,failureThreshold=5 \
    --args=schedule,--followers-only,--port=8080,--bind=0.0.0.0
elif gcloud run services describe "$job-follow" "${place[@]}" --format=none 2>/dev/null; then
  gcloud run services delete "$job-follow" "${place[@]}"
fi

for kind in run repair schedule; do
  if [[ " $triggers " != *" $kind "* ]] &&
    gcloud scheduler jobs describe "$job-$kind" --project="$project" --location="$region" --format=none 2>/dev/null; then
    gcloud scheduler jobs delete "$job-$kind" --project="$project" --location="$region"
  fi
done
