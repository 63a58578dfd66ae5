# shellcheck shell=bash disable=SC2034
# What the other scripts share.
export_name={{export}}
project={{project}}
region={{region}}
job={{job}}
account={{account}}
retries={{retries}}
memory={{memory}}
# The kinds of trigger that start the job, and whether there is a service for followers.
triggers={{triggers}}
follows={{follows}}
vpc=({{vpc}})
# Digests of what the exports write to. The service account's description keeps them.
targets=({{targets}})
# The secret variables. Each comes from the secret JOB-VARIABLE in Secret Manager.
variables=({{variables}})

# The same as --quiet on every command. Otherwise gcloud waits for an answer where an API is off, even when its question is hidden.
export CLOUDSDK_CORE_DISABLE_PROMPTS=1

# Stops before one environment replaces another, as staging and production of one export would in one project.
require_own_name() {
  local known target
  known=$(gcloud iam service-accounts describe "$account" --project="$project" --format='value(description)' 2>/dev/null) || return 0
  [[ $known == "Writes to "* && -z ${TIDEMARK_REPLACE:-} ]] || return 0
  for target in "${targets[@]}"; do
    [[ $known != *"$target"* ]] || return 0
  done
  echo "$job exists in $project, and writes elsewhere. To keep both, deploy this one under another --name." \
    "To replace it, set TIDEMARK_REPLACE=1." >&2
  exit 1
}

# Turns on those of the APIs that are off, so that only the first run needs the permission for it.
enable_apis() {
  local enabled api missing=()
  enabled=$(gcloud services list --enabled --project="$project" --format='value(config.name)')
  for api; do
    grep -qxF "$api.googleapis.com" <<<"$enabled" || missing+=("$api.googleapis.com")
  done
  [ "${#missing[@]}" -eq 0 ] || gcloud services enable "${missing[@]}" --project="$project"
}
