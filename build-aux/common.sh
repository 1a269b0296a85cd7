# What the scripts share: where things are, installing packages, and building. Source it.
# shellcheck shell=bash

source_dir=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
build_dir=$(readlink -m "${SIFT_BUILD_DIR:-$source_dir/build}")
installed_packages=false

# shellcheck source=build-aux/packages.sh
source "$source_dir/build-aux/packages.sh"

say() {
  printf '==> %s\n' "$*" >&2
}

die() {
  say "$*"
  exit 1
}

is_installed() {
  dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null | grep -x installed >/dev/null
}

# Without package lists nothing is known yet, so anything may be.
may_be_available() {
  [[ -z $(apt-get indextargets) || $(LC_ALL=C apt-cache policy "$1") =~ Candidate:\ [0-9] ]]
}

list_missing_packages() {
  local package

  for package; do
    if ! is_installed "${package#\?}" && { [[ $package != \?* ]] || may_be_available "${package#\?}"; }; then
      echo "${package#\?}"
    fi
  done
}

apt_get() {
  local command=(env DEBIAN_FRONTEND=noninteractive apt-get --quiet --yes "$@")

  if ((EUID != 0)); then
    command=(sudo "${command[@]}")
  fi
  "${command[@]}" </dev/null >&2
}

# install_packages PACKAGE…: installs those that are missing, or names them all where there is no apt.
install_packages() {
  local missing

  if ! command -v apt-get >/dev/null; then
    say "This system has no apt. If the next steps fail, install its equivalents of: ${*#\?}"
    return
  fi

  mapfile -t missing < <(list_missing_packages "$@")
  ((${#missing[@]})) || return 0
  if ((EUID != 0)) && ! command -v sudo >/dev/null; then
    die "Packages are missing, and so is sudo. As root, run: apt-get install ${missing[*]}"
  fi

  say "Installing missing packages with apt$( ((EUID == 0)) || echo ', through sudo'): ${missing[*]}"
  apt_get update || say 'Some package lists could not be refreshed; trying with those at hand.'
  mapfile -t missing < <(list_missing_packages "$@")
  apt_get install --no-install-recommends "${missing[@]}" || die 'The packages could not be installed.'
  installed_packages=true
}

# configure [MESON_OPTION…]
configure() {
  if [[ ! -f $build_dir/build.ninja ]]; then
    meson setup "$@" "$build_dir" "$source_dir" >&2
  elif (($#)) || $installed_packages; then
    # Meson remembers a tool as missing until it is told to look again.
    meson setup --reconfigure "$@" "$build_dir" "$source_dir" >&2
  fi
}

# build TARGET…
build() {
  ninja -C "$build_dir" "$@" >&2
}
