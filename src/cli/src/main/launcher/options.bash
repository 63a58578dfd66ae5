#!/usr/bin/env bash
# What depends on the command line or the environment. ./tidemark and the Linux image's command read this file, and
# start Java with $options, their own options, and last the user's $extra.
# shellcheck disable=SC2034

# In the C locale, Java can neither open a path with an accent nor read one from the command line.
case $(locale charmap 2>/dev/null || true) in
  ANSI_X3.4-1968 | US-ASCII) export LC_ALL=C.UTF-8 ;;
esac

options=("@${BASH_SOURCE[0]%/*}/java.options")
# These end before the optimising compiler has earned back its time.
case "${1:-} ${2:-}" in
  "demo --headless" | "connections "* | "discover "* | "init "* | "check "* | "preview "* | "runs "* | "query "*)
    options+=(-XX:TieredStopAtLevel=1) ;;
esac
[ -t 1 ] || [ -t 2 ] || options+=(-Dtidemark.piped=true)
# Otherwise glibc keeps a pool of freed memory for each thread.
export MALLOC_ARENA_MAX=${MALLOC_ARENA_MAX:-2}

# Messages that suggest a command name it as the user can type it.
[ "$(command -v "${0##*/}" || true)" = "$0" ] && program=${0##*/} || program=$(printf %q "$0")
options+=("-Dtidemark.program=$program")

read -ra extra <<<"${TIDEMARK_JAVA_OPTS:-}"
