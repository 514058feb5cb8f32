#!/usr/bin/env bash
# Builds and tests with other compilers, builds of OpenBLAS and processors. Their libraries are
# unpacked into FOLDER, so the system's own stay as they are.
# Usage: platforms.sh FOLDER PLATFORM...
set -euo pipefail
folder=$1
shift
export CK_TIMEOUT_MULTIPLIER=40
not_quick="$SLOW_TESTS test_auto_real test_auto_irregular test_refine test_scale"

# Unpacks Debian's packages for the architecture $1 into $root, with package lists of its own.
unpack() {
  local lists=$folder/apt-$1
  local options=(-qq -o "APT::Architecture=$1" -o "APT::Architectures=$1" -o APT::Sandbox::User=root
    -o "Dir::State::Lists=$lists" -o Dir::State::status=/dev/null -o "Dir::Cache=$lists")
  shift
  [ ! -e "$root/unpacked" ] || return 0
  mkdir -p "$lists/partial" "$root/debs"
  apt-get "${options[@]}" update
  (cd "$root/debs" && apt-get "${options[@]}" download "$@")
  for package in "$root"/debs/*.deb; do
    dpkg-deb -x "$package" "$root"
  done
  touch "$root/unpacked"
}

build() {
  make BUILD="$folder/$platform" WITH_PYTHON=0 CFLAGS='-O2 -Werror' "$@"
}

# The three builds share their object files, and are linked anew.
check_openblas() {
  local variant=$1 libraries
  unpack "$(dpkg --print-architecture)" "libopenblas0-$variant" "libopenblas-$variant-dev"
  libraries=$root/usr/lib/$(gcc -print-multiarch)/openblas-$variant
  local platform=openblas
  rm -rf "${folder:?}/$platform"/{bin,lib,tests,examples,installed}
  export LD_LIBRARY_PATH=$libraries
  build CC="gcc -B$libraries" LDFLAGS="-Wl,-Map=$root/tool.map" "$folder/$platform/bin/hsbm"
  grep -q "$libraries/libopenblas.a" "$root/tool.map"
  build CC="gcc -B$libraries" check SKIP="$not_quick"
  ldd "$folder/$platform/tests/host/test_guest" | grep "$libraries/libopenblas.so"
  build CC="gcc -B$libraries" install PREFIX="$folder/$platform/installed"
  local flags
  read -ra flags < <(PKG_CONFIG_PATH=$folder/$platform/installed/lib/pkgconfig \
    pkg-config --static --cflags --libs hsbm)
  gcc -B"$libraries" -static examples/cluster.c "${flags[@]}" -o "$root/static"
  "$root/static" | grep '^0 0 0 0 1 1 1 1$'
}

# The tool's tests start it through a shell, which the emulator doesn't follow.
check_aarch64() {
  local triplet=aarch64-linux-gnu
  unpack arm64 libopenblas0-serial libopenblas-serial-dev liblapacke liblapacke-dev libtmglib3 \
    libgfortran5 libjansson4 libjansson-dev zlib1g zlib1g-dev check libsubunit0 libsubunit-dev \
    librandom123-dev
  local libraries=$root/usr/lib/$triplet
  local path=$libraries/openblas-serial:$libraries:$root/lib/$triplet:/usr/$triplet/lib
  ln -sf "$root/lib/$triplet/libz.so.1" "$libraries/libz.so"
  PKG_CONFIG_SYSROOT_DIR=$root PKG_CONFIG_LIBDIR=$libraries/pkgconfig \
    build CC=$triplet-gcc AR=$triplet-ar CPPFLAGS="-isystem $root/usr/include" \
    LDFLAGS="-L${path//:/ -L} -Wl,-rpath-link,$path" BLAS_LIBS='-llapacke -lopenblas' \
    EMULATOR="qemu-aarch64 -L /usr/$triplet -E LD_LIBRARY_PATH=$path" \
    all check SKIP="$not_quick tool/"
}

for platform; do
  echo "== $platform"
  root=$folder/root-$platform
  case $platform in
    gcc-* | clang-*) build CC="$platform" all check ;;
    openblas-*) (check_openblas "${platform#*-}") ;;
    aarch64) check_aarch64 ;;
    i686) grep 'does not support 32-bit x86' < <(build CC='gcc -m32' 2>&1) ;;
    git-url) CFLAGS=-O1 python/tests/install.sh "git+file://$PWD@$(git rev-parse HEAD)" ;;
    *) echo "There is no platform $platform." >&2 && exit 2 ;;
  esac
done
