#!/bin/sh
# Installs the system packages that are missing, on Debian and Ubuntu. Elsewhere, and inside a
# conda environment that has them, CMake names what it cannot find.
set -eu
command -v apt-get >/dev/null || exit 0
[ ! -e "${CONDA_PREFIX:-/nonexistent}/include/hwy" ] || exit 0

missing=""
for package in g++ pkg-config python3-dev python3-venv libeigen3-dev libfftw3-dev libhwy-dev \
    nlohmann-json3-dev doctest-dev "$@"; do
  dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
    missing="$missing $package"
done
[ -n "$missing" ] || exit 0

echo "Installing:$missing"
sudo=""
[ "$(id -u)" = 0 ] || sudo=sudo
$sudo apt-get update -q
# shellcheck disable=SC2086
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -q --no-install-recommends $missing
