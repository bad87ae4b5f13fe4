# shellcheck shell=bash
# Installs what is missing, and says what. scripts/run and scripts/test source this.

BUILD_PACKAGES=(build-essential ca-certificates curl pkg-config libasound2-dev libudev-dev libspeechd-dev libclang-dev
  libwayland-dev libxkbcommon-dev)
RUN_PACKAGES=(espeak-ng ffmpeg libvulkan1 mesa-vulkan-drivers libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1
  fonts-dejavu-core)

install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu: docs/install.md lists the packages to install." >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    dpkg-query -W -f='${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  echo "Installing ${missing[*]}" >&2
  [ "$(id -u)" -eq 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

install_rust() {
  local needed found
  needed=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' "$1/Cargo.toml")
  [ ! -d "${CARGO_HOME:-$HOME/.cargo}/bin" ] || PATH="${CARGO_HOME:-$HOME/.cargo}/bin:$PATH"
  found=$(rustc --version 2>/dev/null | cut -d' ' -f2) || true
  if [ "$(printf '%s\n' "$needed" "${found:-0}" | sort -V | head -n 1)" = "$needed" ]; then
    return
  fi
  echo "Installing Rust $needed with rustup" >&2
  if ! command -v rustup >/dev/null; then
    curl --proto '=https' -sSf https://sh.rustup.rs | sh -s -- -y --no-modify-path --default-toolchain none >&2
    PATH="${CARGO_HOME:-$HOME/.cargo}/bin:$PATH"
  fi
  rustup toolchain install "$needed" >&2
  export RUSTUP_TOOLCHAIN=$needed
}

# Takes the project's folder, then any further packages.
set_up() {
  install_packages "${BUILD_PACKAGES[@]}" "${RUN_PACKAGES[@]}" "${@:2}"
  install_rust "$1"
  [ -d "${CARGO_TARGET_DIR:-$1/target}" ] || echo "The first build compiles Bevy: about 20 minutes on two cores." >&2
}
