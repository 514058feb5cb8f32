#!/usr/bin/env bash
# Shows that abi.sh refuses incompatible changes and allows additions, by making some in a copy of
# the headers.
set -euo pipefail
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT

expect() {
  local verdict=$1 edit=$2 status=0
  cp -r include "$copy"
  sed -i -E "$edit" "$copy"/include/hsbm/*.h
  if diff -rq include "$copy/include" >/dev/null; then
    echo "This edit no longer changes anything: $edit"
    exit 1
  fi
  tests/abi/abi.sh check "$copy/include" >"$copy/report" || status=$?
  # abidiff's status has the bit 4 for a change, and lower bits for its own failures.
  case $verdict,$((status & 7)) in
    refused,4 | allowed,0) echo "The ABI check $verdict $edit" ;;
    *)
      cat "$copy/report"
      echo "The ABI check should have $verdict $edit"
      exit 1
      ;;
  esac
}

expect refused 's/int32_t effort\)/int64_t effort)/'
expect refused 's/uint64_t seed\)/uint64_t seed, int32_t stream)/'
expect refused 's/const hsbm_partition \*known\)/const hsbm_params *known)/'
expect refused 's/double hsbm_partition_score/float hsbm_partition_score/'
expect refused 's/double fraction\)/float fraction)/'
expect refused 's/hsbm_options_set_nu/hsbm_options_set_accuracy/'
expect refused 's/HSBM_VOTE_THRESHOLD = 1/HSBM_VOTE_THRESHOLD = 2/'
expect allowed 's/HSBM_API void hsbm_split_free.*/& HSBM_API void hsbm_addition(void);/'
