name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    env:
      # Pinned, because the listing of the public API is made from rustdoc's JSON, which changes between releases.
      RUSTUP_TOOLCHAIN: "1.95"
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run

  # Each wheel serves Python 3.11 and later. The npm tarball is the same on every system.
  packages:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      # Or on Linux the container would make it, as root.
      - run: mkdir target
      - uses: PyO3/maturin-action@v1
        with:
          working-directory: bindings/python
          args: --release --out dist --target-dir ../../target/wheel
          manylinux: auto
      - run: pip install bindings/python/dist/*.whl --requirement bindings/python/requirements-dev.txt
      - run: pytest bindings/python
      - run: bindings/c/build
      - run: cmake -S bindings/c/example -B example -DCMAKE_PREFIX_PATH="$GITHUB_WORKSPACE/target/c"
      - run: cmake --build example --config Release
      - run: '"$(find example -type f \( -name jostle_example -o -name jostle_example.exe \))"'
      - if: runner.os == 'Linux'
        uses: mamba-org/setup-micromamba@v2
      - if: runner.os == 'Linux'
        run: bindings/js/build
      - uses: actions/upload-artifact@v4
        with:
          name: packages-${{ matrix.os }}
          path: |
            bindings/python/dist/*.whl
            target/c
            target/js/*.tgz

  # It builds everything once more, for which .ci/run has no time.
  crates:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - run: scripts/packages

  oldest-rust:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    env:
      # The `rust-version` of Cargo.toml.
      RUSTUP_TOOLCHAIN: "1.94"
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo check --locked --workspace --all-targets

  other-cpus:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: scripts/other-cpus

  # These are outside the workspace, as they are slow to build.
  apart:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      matrix:
        folder: [benches/peers, examples/bevy, fuzz]
    env:
      RUSTUP_TOOLCHAIN: "1.95"
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy
      - run: cargo clippy --locked --all-targets -- -D warnings
        working-directory: ${{ matrix.folder }}
