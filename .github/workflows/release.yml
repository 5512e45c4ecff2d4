name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  linux:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    # Debian 12 has the archives that are linked in.
    container: swift:6.3-bookworm
    steps:
      - run: apt-get update && apt-get install -y bzip2 curl make
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: make dist demo
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: .build/dist/transit*
          include-hidden-files: true
  macos:
    runs-on: macos-15
    steps:
      - uses: actions/checkout@v4
      - run: Scripts/prepare-macos
      - run: make dist demo
      - uses: actions/upload-artifact@v4
        with:
          name: macos
          path: .build/dist/transit*
          include-hidden-files: true
  draft:
    needs: [linux, macos]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: Scripts/collect-release dist "$GITHUB_REF_NAME" "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" > notes.md
      - uses: ./packaging/action
        with:
          release: file://${{ github.workspace }}/dist
      - run: transit --version && gh release create "$GITHUB_REF_NAME" --draft --notes-file notes.md dist/*
        env:
          GH_TOKEN: ${{ github.token }}
