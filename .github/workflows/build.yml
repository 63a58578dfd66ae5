name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-java@v5
        with: {distribution: temurin, java-version: 17, cache: maven}
      - run: FULL=true .ci/run
      - name: Install the library
        run: mvn -B --no-transfer-progress -Plibrary -DappOnly -Dquick -Dmaven.test.skip -pl src/engine install

  package:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A deb names its libraries as the system that built it does, and newer systems still know the older names.
          - {system: ubuntu-22.04, type: deb, command: tidemark/bin/tidemark}
          - {system: ubuntu-22.04, type: rpm, command: tidemark/bin/tidemark}
          - {system: windows-2022, type: msi, command: tidemark/tidemark.exe}
          - {system: macos-15, type: dmg, command: Tidemark Desktop.app/Contents/MacOS/tidemark}
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    env:
      TYPE: ${{ matrix.type }}
      COMMAND: installer/target/${{ matrix.command }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-java@v5
        with: {distribution: temurin, java-version: 17, cache: maven}
      - run: installer/build "$TYPE"
      - name: Run the demo from the image
        run: |
          "$COMMAND" demo --headless
          "$COMMAND" verify demo-orders
      - uses: actions/upload-artifact@v4
        with:
          name: tidemark-${{ matrix.type }}
          path: installer/target/*.${{ matrix.type }}
          if-no-files-found: error
          compression-level: 0
