#!/usr/bin/env bash
# Installs the package in a new environment outside the checkout, and uses it and its tool there.
# Usage: install.sh WHEEL | SDIST | URL
set -euo pipefail
unset MAKEFLAGS BUILD PYTHONPATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
"${PYTHON:-python3}" -m venv "$scratch"
"$scratch/bin/pip" install -q --disable-pip-version-check --no-compile --no-cache-dir "$1"
cd "$scratch"
[ "$(bin/pip freeze | grep -o '^[a-z0-9_-]*' | xargs)" = 'hsbm numpy' ]

bin/hsbm generate -n 2000 -k 3 --order 3:60:2 -o edges.txt --labels truth.tsv 2>/dev/null
bin/python -W error - <<'PYTHON'
import numpy as np

import hsbm

truth = np.loadtxt("truth.tsv", skiprows=1, usecols=(0, 1), dtype=int)
found = hsbm.cluster("edges.txt")
assert list(found.vertices) == truth[:, 0].tolist()
assert hsbm.compare(truth[:, 1], found.labels, "accuracy") > 0.95
assert found.summary() and found.plot()
assert set(hsbm.HypergraphSBM(2).fit_predict(np.kron(np.eye(2), np.ones((4, 3))))) == {0, 1}
PYTHON

# A wheel may take from the system only what every Linux has, and carries notices for the rest.
if [[ $1 == *.whl ]]; then
  site=$(echo "$scratch"/lib/python*/site-packages)
  if ldd "$site"/hsbm/{_native.so,_tool} | grep '=>' | grep -v "=> $site/" |
    grep -vE '^\s*lib(c|m|z|pthread|gcc_s)\.so'; then
    echo 'The wheel lacks the libraries above.' && exit 1
  fi
  for library in "$site"/hsbm.libs/*; do
    name=$(grep -oP '^lib[a-z]+' <<<"${library##*/}")
    ls "$site"/hsbm-*.dist-info/extra_metadata/"$name"*.txt >/dev/null
  done
fi
echo "${1##*/} works in a new environment."
