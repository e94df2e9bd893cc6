# shellcheck shell=bash
# The Debian packages that each job needs, and the way to get them. Sourced by the other tools.

# shellcheck disable=SC2034
{
  run_packages=(g++ cmake flatbuffers-compiler ninja-build libcli11-dev libflatbuffers-dev libfmt-dev
    libgmp-dev libhwy-dev libisl-dev libmpfr-dev libssl-dev libxxhash-dev libz3-dev nlohmann-json3-dev
    zlib1g-dev)
  test_packages=(libbenchmark-dev libeigen3-dev libgemmlowp-dev libgmock-dev libgtest-dev
    libpthreadpool-dev librapidcheck-dev libxnnpack-dev make python3-pytest python3-yaml)
  # Only the end-to-end tests and the linter use these.
  page_packages=(chromium fonts-dejavu-core python3-lxml python3-markdown-it python3-pil python3-venv)
  mlir_packages=(cvc5 libmlir-22-dev llvm-22-dev mlir-19-tools mlir-22-tools)
  cross_packages=(clang-22 g++-aarch64-linux-gnu g++-riscv64-linux-gnu gcc-arm-none-eabi
    gcc-riscv64-unknown-elf picolibc-arm-none-eabi picolibc-riscv64-unknown-elf qemu-system-arm
    qemu-system-misc qemu-user)
  # The test of tools/slurm starts its own daemons, and uses none that these may enable.
  slurm_packages=(munge slurm-wlm)
  sanitizer_packages=(clang-22 libclang-rt-22-dev)
  lint_packages=(clang-format-22 clang-tidy-22 git python3-venv shellcheck)
}

install_packages() {
  local missing=() as_root=() package
  if ! command -v dpkg-query >/dev/null; then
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
      echo "That takes root. Have this run, then try again: apt-get install ${missing[*]}" >&2
      exit 2
    fi
  fi
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# install_with_pip FOLDER REQUIREMENTS
install_with_pip() {
  cmp -s "$2" "$1/installed.txt" && return
  echo "Installing with pip, into $1: $(xargs <"$2")"
  /usr/bin/python3 -m venv "$1"
  "$1/bin/pip" install --quiet -r "$2"
  cp "$2" "$1/installed.txt"
}

# configure FOLDER [OPTION...]. A folder that `cmake -B` made keeps its generator.
configure() {
  local generator=()
  [[ -f $1/CMakeCache.txt ]] || generator=(-G Ninja)
  cmake -S . -B "$@" "${generator[@]}" --log-level=WARNING
}

# build FOLDER [OPTION...]
build() {
  cmake --build "$@" --parallel "$(nproc)"
}
