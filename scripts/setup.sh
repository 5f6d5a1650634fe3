# shellcheck shell=bash
# Finds or installs what cuda-tidy needs, and builds it. The other scripts source this file.
# Everything here prints to standard error, so that standard output holds only findings.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build
environment=$root/.conda/build
llvm_major=22

# Each need is the Debian package that meets it, then a command or a file below LLVM's prefix.
needs=(
  "cmake cmake"
  "ninja-build ninja"
  "g++ g++"
  "clang-$llvm_major bin/clang++"
  "clang-format-$llvm_major bin/clang-format"
  "clang-tidy-$llvm_major bin/clang-tidy"
  "clangd-$llvm_major bin/clangd"
  "lld-$llvm_major bin/ld.lld"
  "llvm-$llvm_major-dev include/llvm/Support/Path.h"
  "libclang-$llvm_major-dev include/clang-tidy/ClangTidyCheck.h"
  "libclang-cpp$llvm_major-dev lib/libclang-cpp.so"
)

say() { printf 'cuda-tidy: %s\n' "$*" >&2; }
have() { command -v "$1" >/dev/null; }

fail() {
  say "$@"
  exit 2
}

llvm_prefix() {
  local config
  for config in "llvm-config-$llvm_major" llvm-config; do
    if have "$config" && [[ $("$config" --version) == "$llvm_major".* ]]; then
      "$config" --prefix
      return
    fi
  done
}

# Sets `llvm` to LLVM's prefix, and `missing` to the packages of the needs that are not met.
survey() {
  local need package probe
  llvm=$(llvm_prefix)
  missing=()
  for need in "${needs[@]}"; do
    read -r package probe <<<"$need"
    case $probe in
      */*) [[ -n $llvm && -e $llvm/$probe ]] ;;
      *) PATH=${llvm:+$llvm/bin:}$PATH have "$probe" ;;
    esac || missing+=("$package")
  done
}

have_cuda_headers() {
  local nvcc toolkit
  nvcc=$(command -v nvcc) && nvcc=$(realpath "$nvcc")
  for toolkit in "${CUDA_HOME:-}" "${CUDA_PATH:-}" "${nvcc%/bin/nvcc}" /usr/local/cuda /opt/cuda /usr; do
    [[ -n $toolkit ]] || continue
    if [[ -e $toolkit/include/cuda_runtime.h || -e $toolkit/targets/$(uname -m)-linux/include/cuda_runtime.h ]]; then
      return
    fi
  done
  return 1
}

# Fails, with nothing installed, if there is no root or apt lacks one of the packages.
install_with_apt() {
  local as_root=(env DEBIAN_FRONTEND=noninteractive)
  have apt-get || return
  if ((EUID != 0)); then
    sudo -n true 2>/dev/null || return
    as_root=(sudo "${as_root[@]}")
  fi
  say "installing with apt-get: $*"
  # A third party's repository may be unreachable while Debian's is fine.
  "${as_root[@]}" apt-get update -qq >&2 || true
  "${as_root[@]}" apt-get install -y -qq --no-install-recommends "$@" >&2
}

conda_program() {
  local program
  for program in "${MAMBA_EXE:-}" micromamba mamba "${CONDA_EXE:-}" conda; do
    command -v "$program" && return
  done
  return 1
}

# Runs `conda COMMAND ARGS...` on the environment in PREFIX, unless that was done before.
#   conda_once PREFIX COMMAND ARGS...
conda_once() {
  local prefix=$1 command=$2 conda stamp
  shift 2
  stamp=$prefix/.done-$(cksum <<<"$command $*" | cut -d' ' -f1)
  [[ ! -e $stamp ]] || return 0
  conda=$(conda_program) || fail "micromamba, mamba or conda is needed to install: $*"
  say "installing from conda-forge into $prefix: $*"
  "$conda" "$command" --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2 ||
    fail "$conda failed"
  touch "$stamp"
}

# The arguments are packages to install beside those of environment.yml.
# shellcheck disable=SC2120
use_conda() {
  local packages
  mapfile -t packages < <(sed -n '/^dependencies:/,$s/^ *- //p' "$root/environment.yml")
  conda_once "$environment" create "${packages[@]}" "$@"
  llvm=$environment
  export PATH=$environment/bin:$environment/libexec/llvm:$PATH CUDA_HOME=$environment
  # This lets the programs find the toolkit when they are started directly.
  mkdir -p "$build/lib/cuda-tidy"
  ln -sfn "$environment" "$build/lib/cuda-tidy/toolkit"
}

name_what_is_missing() {
  if ((${#missing[@]})); then
    say "missing: ${missing[*]}"
    say "on Debian 12, as root: apt-get install ${missing[*]}"
  fi
  have_cuda_headers || say "missing: the headers of CUDA Toolkit 12 or 13; if they are installed, set CUDA_HOME"
}

# Meets every need: from the system, else through apt, else through conda-forge.
set_up() {
  if [[ ! -d $environment ]]; then
    survey
    if have_cuda_headers && { ((${#missing[@]} == 0)) || install_with_apt "${missing[@]}"; }; then
      survey
      ((${#missing[@]})) || return 0
    fi
    if ! conda_program >/dev/null; then
      name_what_is_missing
      fail "or put micromamba, mamba or conda on PATH, and all of it comes from conda-forge with no root"
    fi
  fi
  # shellcheck disable=SC2119
  use_conda
}

# Builds a target, after configuring if that was not done yet or there are arguments for CMake.
#   build_target TARGET [-DNAME=VALUE]...
build_target() (
  target=$1
  shift
  # Runs may overlap, as when commits in several repositories share the hook's checkout.
  mkdir -p "$build" && exec 9>"$build/scripts.lock" && flock 9 || exit
  if [[ ! -e $build/compile_commands.json ]]; then
    set -- -G Ninja -DCMAKE_PREFIX_PATH="$llvm" -DCMAKE_C_COMPILER="$llvm/bin/clang" \
      -DCMAKE_CXX_COMPILER="$llvm/bin/clang++" -DCMAKE_{EXE,MODULE}_LINKER_FLAGS=-fuse-ld=lld "$@"
  fi
  { (($# == 0)) || cmake -S "$root" -B "$build" --log-level=WARNING "$@"; } &&
    cmake --build "$build" --target "$target" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
) >&2
