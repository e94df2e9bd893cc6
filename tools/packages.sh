# shellcheck shell=bash
# The Debian packages that each job needs, and the way to get them. Sourced by the other tools.

# shellcheck disable=SC2034
{
  library_packages=(libcli11-dev libflatbuffers-dev libfmt-dev libgmp-dev libisl-dev libmpfr-dev libssl-dev
    libxxhash-dev libz3-dev libzip-dev nlohmann-json3-dev zlib1g-dev)
  run_packages=(g++ cmake flatbuffers-compiler ninja-build libhwy-dev "${library_packages[@]}")
  # The same from conda-forge, at about the versions of Debian 13.
  conda_run_packages=(binutils gcc=14 gxx=14 cmake ninja cli11=2.4 flatbuffers=23.5 fmt=10 gmp isl libhwy=1.2
    libz3=4.15 libzip mpfr nlohmann_json openssl xxhash zlib)
  backend_packages=(libeigen3-dev libgemmlowp-dev libpthreadpool-dev libxnnpack-dev)
  test_packages=("${backend_packages[@]}" libbenchmark-dev libgmock-dev libgtest-dev librapidcheck-dev make
    python3-pytest python3-yaml)
  # Only the end-to-end tests and the linter use these.
  page_packages=(chromium fonts-dejavu-core python3-lxml python3-markdown-it python3-pil python3-venv)
  derive_packages=(clang-format-22)
  install_test_packages=(dpkg-dev file git zsh)
  mlir_packages=(cvc5 libmlir-22-dev llvm-22-dev mlir-19-tools mlir-22-tools)
  firmware_packages=(gcc-arm-none-eabi gcc-riscv64-unknown-elf picolibc-arm-none-eabi picolibc-riscv64-unknown-elf)
  board_packages=("${firmware_packages[@]}" qemu-system-arm qemu-system-misc)
  cross_packages=(clang-22 libclang-rt-22-dev g++-aarch64-linux-gnu g++-riscv64-linux-gnu qemu-user "${board_packages[@]}")
  # The test of tools/slurm starts its own daemons, and uses none that these may enable.
  slurm_packages=(munge slurm-wlm)
  sanitizer_packages=(clang-22 libclang-rt-22-dev lld-22)
  lint_packages=(clang-format-22 clang-tidy-22 git python3-venv shellcheck)
}

debian_mirror() {
  # shellcheck disable=SC2016
  apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n '1s|/$||p'
}

# A mirror has the security archive beside the main one.
sources_with_security() {
  [[ ! -f /etc/apt/sources.list ]] || cat /etc/apt/sources.list
  debian_mirror | sed 's|.*|deb &-security bookworm-security main|'
}

has_apt() { command -v apt-get >/dev/null && command -v dpkg-query >/dev/null; }

install_packages() {
  local missing=() as_root=() sources=() package
  if ! has_apt; then
    echo "This is not Debian, so nothing is installed. You need the likes of: $*"
    return
  fi
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  if ((${#missing[@]} == 0)); then
    echo "Nothing to install."
    return
  fi
  echo "Installing with apt-get: ${missing[*]}"
  if ((EUID != 0)); then
    as_root=(sudo)
    if ! command -v sudo >/dev/null; then
      echo "That takes root. Have this run, then try again: apt-get update && apt-get install ${missing[*]}" >&2
      exit 2
    fi
  fi
  "${as_root[@]}" apt-get update -qq
  if [[ ${missing[*]} == *-22* && $(</etc/os-release) == *bookworm* &&
    -z $(apt-get indextargets 'Origin: Debian' 'Codename: bookworm-security') ]]; then
    echo "Debian 12 has LLVM 22 only in bookworm-security, so that is a source for this one command."
    mkdir -p build
    sources_with_security >build/sources.list
    sources=(-o "Dir::Etc::SourceList=$PWD/build/sources.list")
    "${as_root[@]}" apt-get "${sources[@]}" update -qq
  fi
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get "${sources[@]}" install -y -qq --no-install-recommends \
    "${missing[@]}" >/dev/null
}

# install_with_pip FOLDER REQUIREMENTS [PYTHON]
install_with_pip() {
  cmp -s "$2" "$1/installed.txt" && return
  echo "Installing with pip, into $1: $(xargs <"$2")"
  "${3:-/usr/bin/python3}" -m venv "$1"
  "$1/bin/pip" install --quiet -r "$2"
  cp "$2" "$1/installed.txt"
}

# install_with_conda FOLDER PACKAGE... takes them from conda-forge, and needs no root.
install_with_conda() {
  local folder=$PWD/$1 installer
  shift
  [[ ! -f $folder/installed.txt || $(<"$folder/installed.txt") != "$*" ]] || return 0
  echo "Installing from conda-forge, into $folder: $*"
  if installer=$(command -v micromamba || command -v mamba || command -v conda); then
    "$installer" create --quiet --yes --prefix "$folder" --override-channels --channel conda-forge "$@"
  elif installer=$(command -v python3); then
    install_with_pip "$folder-installer" tools/conda-requirements.txt "$installer"
    "$folder-installer/bin/python" tools/conda_install.py "$folder" "$@"
  else
    echo "That takes micromamba, conda or python3, and there is none on the PATH." >&2
    exit 2
  fi
  echo "$*" >"$folder/installed.txt"
}

# configure FOLDER [OPTION...]. A folder that `cmake -B` made keeps its generator.
configure() {
  local generator=()
  [[ -f $1/CMakeCache.txt ]] || generator=(-G Ninja)
  cmake -S . -B "$@" "${generator[@]}" --log-level=WARNING
}

configure_sanitized() {
  install_packages "${run_packages[@]}" "${test_packages[@]}" "${sanitizer_packages[@]}"
  # clang instruments the code in about half of gcc's time, and lld links it in a fraction of ld's.
  # Warnings are the main build's job.
  CC="clang-22 -w" CXX="clang++-22 -w" LDFLAGS=-fuse-ld=lld-22 configure build-sanitize -DASSAY_TESTS=ON -DASSAY_SANITIZE=ON \
    -DASSAY_INSTALL=OFF
}

# build FOLDER [OPTION...]
build() {
  cmake --build "$1" --parallel "$(nproc)" "${@:2}"
}
