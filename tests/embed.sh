#!/usr/bin/env bash
# Builds and runs the examples, and every C sample of the docs, against an installed copy alone.
# Usage: embed.sh PREFIX
set -euo pipefail
prefix=$1 root=$PWD
export PKG_CONFIG_PATH=$prefix/lib/pkgconfig LD_LIBRARY_PATH=$prefix/lib
unset MAKEFLAGS
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# Compiles a file with what pkg-config gives for the remaining arguments.
build() {
  local source=$1 flags
  shift
  read -ra flags < <(pkg-config --cflags --libs "$@")
  cc -Wall -Wextra -Werror "$source" "${flags[@]}" -o program
}

# The last line that the command prints must match the pattern.
expect() {
  local name=$1 pattern=$2 last
  shift 2
  last=$("$@" | tail -n 1)
  echo "$name: $last"
  [[ $last =~ $pattern ]] || { echo "expected $pattern" && exit 1; }
}

halves='^0 0 0 0 1 1 1 1$'
accurate='accuracy[^0-9]+(0\.9[5-9]|1)'

build "$root/examples/cluster.c" hsbm
[[ $(ldd program) == *"$prefix/lib/libhsbm.so.1"* ]]
expect shared "$halves" ./program
expect 'little address space' "$halves" bash -c 'ulimit -v 150000; OPENBLAS_NUM_THREADS=1 timeout 10 ./program'

read -ra static < <(pkg-config --static --cflags --libs hsbm)
cc -static "$root/examples/cluster.c" "${static[@]}" -o program
expect static "$halves" ./program

env -u PKG_CONFIG_PATH cmake -S "$root/examples/cmake" -B cmake -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
cmake --build cmake >/dev/null
expect CMake "$halves" env -u LD_LIBRARY_PATH cmake/cluster
expect 'CMake, static' "$halves" env -u LD_LIBRARY_PATH cmake/cluster_static

# Whether find_package takes this release for the version that a host asks for.
cmake_takes() {
  mkdir -p host && rm -rf host/build
  printf 'cmake_minimum_required(VERSION 3.19)\nproject(host NONE)\nfind_package(hsbm %s REQUIRED)\n' \
    "$1" >host/CMakeLists.txt
  cmake -S host -B host/build -DCMAKE_PREFIX_PATH="$prefix" &>/dev/null && echo yes || echo no
}
for version in '' 1 "$(pkg-config --modversion hsbm) EXACT" '0.9...<2'; do
  expect "CMake, version $version" yes cmake_takes "$version"
done
for version in 0.9 1.999 2 '0.5...<1'; do
  expect "CMake, version $version" no cmake_takes "$version"
done

for example in stages own_stage; do
  build "$root/examples/$example.c" hsbm
  expect $example "$accurate" ./program
done

build "$root/examples/follow.c" hsbm
expect follow '^day 4: 4 blocks' ./program

build "$root/examples/igraph/bipartite.c" hsbm igraph
expect igraph '^0 1 0 1 0 1 0 1$' ./program

tool=$prefix/bin/hsbm
"$tool" generate -n 2000 -k 2 --order 3:40:2 -o edges.txt --labels truth.tsv 2>/dev/null
"$tool" cluster edges.txt -k 2 -o found.tsv 2>/dev/null
"$tool" compare truth.tsv found.tsv >comparison
expect tool "$accurate" grep -m 1 accuracy comparison

build "$root/examples/search.c" hsbm
for k in '' 2; do
  ./program edges.txt searched.tsv $k
  "$tool" compare truth.tsv searched.tsv >comparison
  expect "search $k" "$accurate" grep -m 1 accuracy comparison
done

# A sample is a program, or whole functions that need only <hsbm/hsbm.h>. Programs run here, where
# edges.txt is a hyperedge list.
mkdir samples
awk '/^```$/ { file = "" }
     file { print > file }
     /^```c$/ { file = "samples/" ++count ".c"; printf "#line %d \"%s\"\n", FNR + 1, FILENAME > file }' \
  "$root/README.md" "$root"/docs/*.md
mapfile -t programs < <(grep -l '^int main' samples/*.c)
mapfile -t fragments < <(grep -L '^int main' samples/*.c)
cc -Wall -Wextra -Werror -Wno-unused-function -fsyntax-only -I"$prefix/include" -include hsbm/hsbm.h \
  "${fragments[@]}"
for program in "${programs[@]}"; do
  build "$program" hsbm
  ./program edges.txt >/dev/null
done
echo "docs: ${#programs[@]} programs ran and ${#fragments[@]} other samples compiled"
