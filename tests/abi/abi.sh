#!/usr/bin/env bash
# Holds the ABI that the public headers and the version script declare to the record in tests/abi.
# symbols.sh shows that the library exports just those functions.
# Usage: abi.sh record | abi.sh check [INCLUDE_FOLDER]
set -euo pipefail
mode=$1 include=${2:-include}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
gcc -E -P -I"$include" "$include/hsbm/hsbm.h" >"$scratch/api.h"

# abidw reads a library whose functions are empty, so it sees the handles as callers do. Told to
# drop the real library's private structs, it drops the parameters that point to them as well.
sed -z -E 's/(visibility\("default"\)[^;]*);/\1 {}/g' "$scratch/api.h" |
  gcc -x c -g -w -fPIC -shared -Wl,-soname,libhsbm.so.1,--version-script,lib/hsbm.map - \
    -o "$scratch/libhsbm.so"
abidw --no-architecture --no-corpus-path --no-comp-dir-path --no-elf-needed --no-show-locs \
  --no-parameter-names --type-id-style hash "$scratch/libhsbm.so" >"$scratch/libhsbm.abi"

# The constants belong to no function's type, so abidiff doesn't see them.
tr -s ' \n' ' ' <"$scratch/api.h" | grep -oP '\bHSBM_\w+ = -?\d+' | LC_ALL=C sort >"$scratch/constants.txt"

if [ "$mode" = record ]; then
  cp "$scratch/libhsbm.abi" "$scratch/constants.txt" tests/abi/
  exit
fi
abidiff --no-added-syms --harmless tests/abi/libhsbm.abi "$scratch/libhsbm.abi"
if grep -vxFf "$scratch/constants.txt" tests/abi/constants.txt; then
  echo 'The constants above were changed or removed.'
  exit 4
fi
