# shellcheck shell=bash
# A gcloud and a bq for a new project. They note their arguments in $CLOUD/calls, keep what they made as files in $CLOUD,
# and refuse what Google would refuse. Sourced in place of the real commands.

refuse() {
  echo "ERROR: $*" >&2
  return 1
}

needs() {
  local api
  for api; do
    [ ! -e "$CLOUD/api-$api.googleapis.com" ] || continue
    # The real one asks on standard error and waits, which a test would see only as a hang.
    [ "${CLOUDSDK_CORE_DISABLE_PROMPTS:-}" = 1 ] || echo "$api" >>"$CLOUD/prompts"
    refuse "API [$api.googleapis.com] not enabled" || return
  done
}

# A new service account is unknown to the other services until some time has passed.
knows_account() {
  [ -e "$CLOUD/account" ] && [ -e "$CLOUD/slept" ] || refuse "Service account does not exist"
}

sleep() {
  touch "$CLOUD/slept"
}

note() {
  { printf '%s\t' "$@"; echo; } >>"$CLOUD/calls"
}

bq() {
  note "$@"
  needs bigquery && knows_account
}

gcloud() {
  note "$@"
  local each builder=123-compute@developer.gserviceaccount.com
  case "$*" in
    "services list "*) for each in "$CLOUD"/api-*; do [ ! -e "$each" ] || echo "${each##*/api-}"; done ;;
    "services enable "*) for each; do [[ $each != *.googleapis.com ]] || touch "$CLOUD/api-$each"; done ;;
    "iam service-accounts describe "*) needs iam && cat "$CLOUD/account" ;;
    "iam service-accounts update "*) needs iam && for each; do [[ $each != --description=* ]] || echo "${each#*=}" >"$CLOUD/account"; done ;;
    "iam service-accounts create "*) needs iam && [ ! -e "$CLOUD/account" ] && touch "$CLOUD/account" ;;
    "builds get-default-service-account "*) needs cloudbuild && echo "projects/123/serviceAccounts/$builder" ;;
    "projects add-iam-policy-binding "*" --member=serviceAccount:$builder --role=roles/run.builder "*)
      needs cloudresourcemanager && touch "$CLOUD/builder" ;;
    "projects add-iam-policy-binding "*) needs cloudresourcemanager && knows_account ;;
    "storage buckets add-iam-policy-binding "*) knows_account ;;
    "secrets describe "*) needs secretmanager && [ -e "$CLOUD/secret-$3" ] ;;
    "secrets create "*) needs secretmanager && [ ! -e "$CLOUD/secret-$3" ] && cat >"$CLOUD/secret-$3" ;;
    "secrets add-iam-policy-binding "*) needs secretmanager && knows_account ;;
    "run jobs describe "*) needs run && echo built@sha256:1 ;;
    "run services describe "*) needs run && false ;;
    "run jobs deploy "* | "run deploy "*)
      needs run cloudbuild artifactregistry &&
        { [ -e "$CLOUD/builder" ] || refuse "The build's service account is missing required IAM permissions"; } ;;
    "run jobs add-iam-policy-binding "*) needs run ;;
    "scheduler jobs describe "*) needs cloudscheduler && [ -e "$CLOUD/trigger-$4" ] ;;
    "scheduler jobs create "*) needs cloudscheduler && [ ! -e "$CLOUD/trigger-$5" ] && touch "$CLOUD/trigger-$5" ;;
    "scheduler jobs delete "*) needs cloudscheduler && rm "$CLOUD/trigger-$4" ;;
    "scheduler jobs update "*) needs cloudscheduler && [ -e "$CLOUD/trigger-$5" ] ;;
    *) refuse "Invalid choice: $*" ;;
  esac
}
