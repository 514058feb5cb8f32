#!/usr/bin/env bash
# Checks the public headers, and the symbols of a shared library and of the archive beside it.
# Usage: symbols.sh LIBRARY
set -euo pipefail
library=$1
archive=${library%%.so*}.a

fail() {
  printf '%s\n' "$@" >&2
  exit 1
}

for header in include/hsbm/*.h; do
  for compiler in 'gcc -x c -std=c99' 'clang -x c -std=c99' 'clang++ -x c++ -std=c++11'; do
    printf '#include <%s>\n' "${header#include/}" |
      $compiler -Wall -Wextra -pedantic -Werror -fsyntax-only -Iinclude -
  done
done

declared=$(gcc -E -P -Iinclude include/hsbm/hsbm.h | grep -oP '\bhsbm_\w+(?=\()' | sort -u)
exported=$(nm -D --defined-only "$library" | awk '$2 != "A" {print $3}')
unversioned=$(grep -vE '^hsbm_\w+@@HSBM_[0-9.]+$' <<<"$exported" || true)
[ -z "$unversioned" ] || fail 'Exported, but not a versioned hsbm_ symbol:' "$unversioned"
diff <(echo "$declared") <(cut -d@ -f1 <<<"$exported" | sort) ||
  fail 'The headers (<) and the library (>) have different functions.'

rude='_?_?(exit|Exit|quick_exit|atexit|abort|assert_fail|v?f?printf(_chk)?|f?puts|putchar|perror'
rude+='|std(out|err)|s?rand(om)?|[dl]rand48|setlocale|setenv|signal|strtok|strerror)'
imported=$(nm -D --undefined-only "$library" | awk '{print $2}' | cut -d@ -f1)
! grep -xE "$rude" <<<"$imported" || fail 'A guest in a process must not import the above.'

writable=$(objdump -t "$archive" | awk '/ O \.t?(data|bss)/ && !/rel\.ro/ {print $NF}')
[ -z "$writable" ] || fail 'The library must have no global state:' "$writable"
unprefixed=$(nm -g --defined-only "$archive" | awk 'NF == 3 && $3 !~ /^hsbmi?_/')
[ -z "$unprefixed" ] || fail 'These could clash with a static host:' "$unprefixed"

# The two exceptions take no pointer.
untested=$(comm -23 <(echo "$declared") <(grep -ohP '\bhsbm_\w+' tests/fault/*.c | sort -u) |
  grep -vxE 'hsbm_(version|status_text)' || true)
[ -z "$untested" ] || fail 'Missing from tests/fault:' "$untested"

echo "The headers compile alone, and the library exports their $(wc -l <<<"$declared") functions."
