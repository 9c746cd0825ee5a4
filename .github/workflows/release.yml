# Builds and checks the packages. For a tag such as v0.2.0, it attaches them to a draft release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  packages:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    container:
      image: rust:1.95-bookworm
      # dist/check mounts /proc in a Debian root of its own.
      options: --privileged
    steps:
      - uses: actions/checkout@v4
      - name: Install the tools
        run: |
          git config --global --add safe.directory "$PWD"
          rustup target add x86_64-pc-windows-gnu aarch64-unknown-linux-gnu
          apt-get update
          sed 's/#.*//' dist/debian-packages | xargs apt-get install --yes --no-install-recommends
          python3 -m venv /opt/zig
          /opt/zig/bin/pip install cargo-zigbuild==0.24.1 ziglang==0.17.1
          echo /opt/zig/bin >> "$GITHUB_PATH"
      - name: Check that the tag names this version
        if: github.ref_type == 'tag'
        run: grep -Fx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: cargo test --locked
      - run: dist/build
      - run: dist/check
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: target/dist/
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: packages
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: packages
      - name: Create a draft release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ./*
