# shellcheck shell=bash
# What the `build` scripts share. It leaves them in their own folder.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
mkdir -p "${CARGO_TARGET_DIR:-$root/target}"
target=$(cd "${CARGO_TARGET_DIR:-$root/target}" && pwd)
export CARGO_TARGET_DIR=$target
cd "$(dirname "$0")"

has() { command -v "$1" >/dev/null; }

fail() {
    echo "$*" >&2
    exit 1
}

# need COMMAND ADVICE
need() { has "$1" || fail "$1 is missing: $2"; }

need cargo "install Rust 1.94 or later, from https://rustup.rs"
