# shellcheck shell=bash disable=SC2034
# What the other scripts share.
export_name={{export}}
project={{project}}
region={{region}}
job={{job}}
account={{account}}
retries={{retries}}
# The job's secret variables. Each comes from the secret JOB-VARIABLE in Secret Manager.
variables=({{variables}})

# The same as --quiet on every command. Otherwise gcloud waits for an answer where an API is off, even when its question is hidden.
export CLOUDSDK_CORE_DISABLE_PROMPTS=1

# Turns on those of the APIs that are off, so that only the first run needs the permission for it.
enable_apis() {
  local enabled api missing=()
  enabled=$(gcloud services list --enabled --project="$project" --format='value(config.name)')
  for api; do
    grep -qxF "$api.googleapis.com" <<<"$enabled" || missing+=("$api.googleapis.com")
  done
  [ "${#missing[@]}" -eq 0 ] || gcloud services enable "${missing[@]}" --project="$project"
}
