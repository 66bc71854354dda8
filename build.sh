#!/usr/bin/env bash
# ./build.sh        installs what is missing and builds build/bin/antipode
# ./build.sh run    then runs experiments/quickstart.toml
# ./build.sh test   then builds and runs the tests
# Further arguments go to `antipode run` or to ctest.
set -euo pipefail
cd "$(dirname "$0")"

packages=(
  g++ cmake ninja-build pkg-config ca-certificates
  libboost-dev libboost-program-options-dev libeigen3-dev libtomlplusplus-dev
  libsqlite3-dev libsqlitecpp-dev libhwy-dev libtbb-dev librandom123-dev libxxhash-dev
  libfmt-dev nlohmann-json3-dev libkainjow-mustache-dev libcereal-dev
  libcsv-dev libarchive-dev zlib1g-dev libcurl4-openssl-dev libssl-dev python3-dev python3-numpy
)
test_packages=(libgtest-dev libgmock-dev make)

install_missing() {
  if ! command -v apt-get >/dev/null; then
    echo "There is no apt here. If the build fails, install your system's versions of: $*" >&2
    return
  fi
  local missing=() package
  for package in "$@"; do
    dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q ' installed$' ||
      missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  echo "Installing: ${missing[*]}" >&2
  local as_root=()
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  if ! { "${as_root[@]}" apt-get update -qq &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -qq --no-install-recommends "${missing[@]}"; } >&2; then
    echo "Could not install them. As root, run: apt-get install ${missing[*]}" >&2
    exit 1
  fi
}

build() {
  install_missing "${packages[@]}"
  cmake --preset release --log-level=WARNING "-DANTIPODE_TESTS=$1" >/dev/null
  # A compiler takes up to about 1.5 GB.
  local jobs
  jobs=$(awk -v cores="$(nproc)" '/^MemAvailable/ { n = int($2 / 1500000) }
    END { print (n < 1 ? 1 : n < cores ? n : cores) }' /proc/meminfo)
  cmake --build build --parallel "$jobs" >&2
}

action=${1:-build}
[ $# -eq 0 ] || shift
case $action in
build) build OFF ;;
run)
  build OFF
  build/bin/antipode run experiments/quickstart.toml "$@"
  ;;
test)
  packages+=("${test_packages[@]}")
  build ON
  ctest --test-dir build --output-on-failure --no-tests=error --parallel "$(nproc)" "$@"
  ;;
install-packages) install_missing "${packages[@]}" "${test_packages[@]}" "$@" ;;
*)
  sed -n '2,5s/^# //p' "$0" >&2
  exit 2
  ;;
esac
