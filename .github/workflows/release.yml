# Builds the downloads when a version is tagged, and attaches them to a draft release.
name: Release

on:
  push:
    tags: ["v*"]

defaults:
  run:
    shell: bash

jobs:
  desktop:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest runner, so that the program starts on older C libraries too.
          - { runner: ubuntu-22.04, name: linux-x86_64 }
          - { runner: windows-latest, name: windows-x86_64 }
          - { runner: macos-latest, name: macos-arm64 }
    runs-on: ${{ matrix.runner }}
    env:
      FOLDER: vivify-${{ github.ref_name }}-${{ matrix.name }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update && rustup default stable
      - name: Build
        run: cargo install --locked --path . --root installed --no-track
      - name: Check that it runs
        run: installed/bin/vivify run r-pentomino -g 1103 --json | grep '"population":"116"'
      - name: Pack
        run: |
          mkdir "$FOLDER" downloads
          cp -r installed/bin/* README.md LICENSE-MIT LICENSE-APACHE docs "$FOLDER"
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "downloads/$FOLDER.zip" "$FOLDER"
          else
            tar czf "downloads/$FOLDER.tar.gz" "$FOLDER"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: downloads/*

  web:
    runs-on: ubuntu-latest
    env:
      FOLDER: vivify-${{ github.ref_name }}-web
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update && rustup default stable
      - run: .ci/build-web "$FOLDER" && zip -r "$FOLDER.zip" "$FOLDER"
      - uses: actions/upload-artifact@v4
        with:
          name: web
          path: vivify-*.zip

  publish:
    needs: [desktop, web]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" vivify-* --repo "$GITHUB_REPOSITORY" --draft --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
