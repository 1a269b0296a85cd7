# Debian's names of the packages that each command needs.
# shellcheck shell=bash disable=SC2034

build_packages=(
  gcc libc6-dev meson ninja-build pkgconf gettext shared-mime-info
  libglib2.0-dev libjson-glib-dev libdw-dev libelf-dev libzstd-dev libarchive-dev zlib1g-dev libiberty-dev
  libdebuginfod-dev libgtk-4-dev libadwaita-1-dev libxml2-utils
  libsqlite3-dev libprotobuf-c-dev protobuf-c-compiler libcapstone-dev libgtksourceview-5-dev
)

# What the window needs to look right on a system without a desktop.
window_packages=(adwaita-icon-theme librsvg2-common fonts-cantarell fonts-dejavu-core)

# For building and recording tests/demo. A leading ? marks a package that not every release has.
recording_packages=(g++ '?linux-perf' libc6-dbg)

test_packages=(
  python3-pytest python3-pytest-xdist librsvg2-bin python3-pyte binutils dwz zstd xz-utils bzip2 elfutils desktop-file-utils appstream
  xvfb xauth xdotool dbus at-spi2-core python3-pyatspi python3-gi gir1.2-gtk-4.0
  locales golang-go '?python3-pyside2.qtsql' '?libqt5sql5-sqlite'
  bash-completion zsh man-db mandoc
)

# For the further tests that run when the reference material is beside the checkout, in ../shared.
shared_test_packages=('?hotspot' '?imagemagick')

# For the tests that unwind other architectures' programs, and other linkers'.
cross_packages=(
  '?gcc-aarch64-linux-gnu' '?gcc-arm-linux-gnueabihf' '?gcc-i686-linux-gnu' qemu-user lld clang
  libc6-dev-arm64-cross libc6-dev-armhf-cross libc6-dev-i386-cross
)

ci_packages=(git clang-format clang-tidy shellcheck flake8 mypy)

# The other compilers, linkers and tools whose output the tests name.
toolchain_packages=(clang lld llvm dwz '?binutils-gold' '?gdc' golang-go)
command -v rustc >/dev/null || toolchain_packages+=(rustc)
