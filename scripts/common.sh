# shellcheck shell=bash
# What the scripts share: the one list of packages, and the optimised build.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# So ccache knows a unit again in another build folder, as the wheel's are those of build/.
export CCACHE_BASEDIR=$root

# Who needs it, Debian's name for it, and a program or header that shows it on any system.
packages='
run       g++                    c++
run       cmake                  cmake
run       ninja-build            ninja
run       libeigen3-dev          eigen3/Eigen/src/Core/Matrix.h
run       libhwy-dev             hwy/highway.h
run       libxxhash-dev          xxhash.h
run       nlohmann-json3-dev     nlohmann/json.hpp
run       libcli11-dev           CLI/App.hpp
run       libfmt-dev             fmt/format.h
run       libtbb-dev             oneapi/tbb.h
run       zlib1g-dev             zlib.h
run       libzstd-dev            zstd.h
run       libexpat1-dev          expat.h
test      libgtest-dev           gtest/gtest.h
test      libgmock-dev           gmock/gmock.h
test      librapidcheck-dev      rapidcheck.h
test      python3                python3
benchmark libbenchmark-dev       benchmark/benchmark.h
benchmark libbox2d-dev           box2d/box2d.h
benchmark libchipmunk-dev        chipmunk/chipmunk.h
lint      clang-format           clang-format
lint      clang-tidy             clang-tidy
lint      shellcheck             shellcheck
lint      mypy                   mypy
lint      libsdl2-dev            SDL2/SDL.h
lint      git                    git
lint      pkg-config             pkg-config
lint      nodejs                 node
lint      npm                    npm
matrix    clang                  clang++
matrix    g++-aarch64-linux-gnu  aarch64-linux-gnu-g++
matrix    qemu-user              qemu-aarch64
sanitize  clang                  clang++
sanitize  libclang-rt-dev        sanitizer/asan_interface.h
browser   chromium               chromium
browser   firefox-esr            firefox-esr
browser   nodejs                 node
browser   npm                    npm
engines   g++                    c++
engines   cmake                  cmake
engines   ninja-build            ninja
engines   libbox2d-dev           box2d/box2d.h
engines   libchipmunk-dev        chipmunk/chipmunk.h
engines   nodejs                 node
engines   npm                    npm
play      libsdl2-dev            SDL2/SDL.h
play      xvfb                   Xvfb
play      xdotool                xdotool
cache     ccache                 ccache
python    git                    git
windows   g++-mingw-w64-x86-64-posix x86_64-w64-mingw32-g++-posix
windows   libz-mingw-w64-dev     zlib.h
windows   wine                   wine
windows   wine64                 wineserver
install   dpkg-dev               dpkg-shlibdeps
install   file                   file
install   git                    git
install   pkg-config             pkg-config
'

say() { echo "${0##*/}: $*" >&2; }

fail() {
  say "$@"
  exit 1
}

has_apt() { command -v apt-get >/dev/null && command -v dpkg-query >/dev/null; }

is_present() {
  local package=$1 sign=$2
  if [[ $sign != *.h && $sign != *.hpp ]]; then
    command -v "$sign" >/dev/null
  elif has_apt; then
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]]
  else
    printf '#if !__has_include(<%s>)\n#error\n#endif\n' "$sign" | c++ -E -x c++ - &>/dev/null
  fi
}

# Usage: need GROUP...   Installs what is missing from those groups of the list above.
need() {
  [[ -z ${INVAR2D_NO_INSTALL:-} ]] || return 0
  local group package sign missing=() signs=() as_root=()
  while read -r group package sign; do
    if [[ -n $group && " $* " == *" $group "* ]] && ! is_present "$package" "$sign"; then
      missing+=("$package")
      signs+=("$sign ($package on Debian)")
    fi
  done <<<"$packages"
  ((${#missing[@]} > 0)) || return 0

  if ! has_apt; then
    say "install these with your system's package manager, then try again:"
    printf '  %s\n' "${signs[@]}" >&2
    fail "if they are in a place that CMake is told of, set INVAR2D_NO_INSTALL=1"
  fi
  if [[ $(id -u) != 0 ]]; then
    command -v sudo >/dev/null ||
      fail "there is no sudo; as root, run: apt-get update && apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  say "installing${as_root[*]:+ with sudo}: ${missing[*]}"
  local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -q -y
    -o Acquire::Retries=3 -o DPkg::Lock::Timeout=120)
  # One unreachable source must not stop packages that come from another.
  "${apt[@]}" update </dev/null >&2 || say "apt-get update failed; using the lists at hand"
  "${apt[@]}" install --no-install-recommends "${missing[@]}" </dev/null >&2 ||
    fail "could not install ${missing[*]}; Debian 12 and Ubuntu 24.04 have them all"
}

# What conda-forge gives is kept here, for every checkout.
tools=${INVAR2D_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/invar2d}

# Usage: need_conda NAME [OPTION...] PACKAGE...   Installs them in $tools/NAME, unless that is done.
need_conda() {
  local folder=$tools/$1
  shift
  mkdir -p "$tools"
  (
    flock 9
    [[ $(cat "$folder/asked-for" 2>/dev/null) != "$*" ]] || exit 0
    [[ -z ${INVAR2D_NO_INSTALL:-} ]] ||
      fail "INVAR2D_NO_INSTALL is set, and $folder lacks these from conda-forge: $*"
    command -v micromamba >/dev/null ||
      fail "install micromamba, which brings these from conda-forge, then try again: $*"
    say "installing with micromamba: $*"
    rm -rf "$folder"
    micromamba create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge \
      "$@" </dev/null >&2 || fail "could not install $*"
    echo "$*" >"$folder/asked-for"
  ) 9>"$tools/lock"
}

# Debian 12 has no ruff. Where there is none, this puts conda-forge's on the PATH. Its version is
# fixed, as the format changes between versions.
need_ruff() {
  if ! command -v ruff >/dev/null && [[ -z ${INVAR2D_NO_INSTALL:-} ]]; then
    # The program needs nothing of the Python that its package would bring.
    need_conda ruff --no-deps ruff=0.16.9
    PATH=$PATH:$tools/ruff/bin
  fi
}

need_python() { need_conda python python=3.13 pip nanobind scikit-build-core numpy pytest mypy pymunk; }

# Usage: need_node_packages FOLDER...   Installs what their lock files list, unless that is done.
# `npm ci` starts by removing everything, which must not happen under a script that runs beside.
need_node_packages() {
  local folder
  for folder in "$@"; do
    (
      cd "$root/$folder" && flock 9 || exit
      [[ node_modules/.package-lock.json -nt package-lock.json ]] ||
        npm ci --prefer-offline --ignore-scripts --no-audit --no-fund >&2
    ) 9<"$root/$folder/package.json" || fail "could not install the packages of $folder"
  done
}

# Usage: configure FOLDER [CMAKE_ARGUMENT...]   Keeps the generator of a folder that has one.
configure() {
  local folder=$1 generator=(-G Ninja)
  shift
  [[ ! -f $folder/CMakeCache.txt ]] || generator=()
  cmake -S "$root" -B "$folder" "${generator[@]}" --log-level=WARNING "$@" >&2
}

# Usage: build FOLDER [TARGET...]
build() {
  local folder=$1
  shift
  cmake --build "$folder" --parallel "$(job_count)" ${1:+--target "$@"} >&2
}

job_count() { echo "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"; }

# Sanitizers can crash at the start under the wide address randomisation of newer kernels.
with_fixed_addresses() {
  if setarch -R true 2>/dev/null; then setarch -R "$@"; else "$@"; fi
}
