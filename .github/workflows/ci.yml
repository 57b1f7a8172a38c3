name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

env:
  # Ubuntu denies Chromium its usual sandbox, so it borrows Chrome's.
  CHROME_DEVEL_SANDBOX: /opt/google/chrome/chrome-sandbox

jobs:
  # What a reader does, on each kind of laptop. On Windows the shell is
  # PowerShell, and the checkout has CRLF.
  reader:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-go@v7
        with:
          go-version: stable
      - run: go run ./cmd/site
      - run: go test ./...
      - run: go vet ./...
      - run: go test -race -timeout 30m ./...
      - run: go test -tags room -timeout 30m -run Installed .
      - run: go run ./cmd/workshop verify

  # Every check, with the programs that the book is compared with, and the
  # oldest Go that go.mod allows.
  everything:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-go@v7
        with:
          go-version-file: go.mod
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - run: .ci/run
