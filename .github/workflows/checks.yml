name: Checks

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
      - uses: actions/setup-dotnet@v5
        with:
          dotnet-version: 8.0.x
        env:
          # Beside the runner's own SDKs, the latest of those would be used.
          DOTNET_INSTALL_DIR: ${{ runner.temp }}/dotnet
      - name: Install a virtual screen
        if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y xvfb xdotool libgl1 libglx-mesa0 libgl1-mesa-dri
      - run: python run.py test

  application:
    strategy:
      fail-fast: false
      matrix:
        # A Linux build runs only where the C library is no older than the one that it was built with.
        os: [ubuntu-24.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
      - name: Install a virtual screen
        if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y xvfb xdotool libgl1 libglx-mesa0 libgl1-mesa-dri
      - run: python run.py app
      - run: python tests/platforms/tour.py dist/navscope
      - name: Pack it, since an artifact keeps neither links nor permissions
        if: runner.os != 'Windows'
        run: tar -czf navscope.tar.gz -C dist navscope
      - uses: actions/upload-artifact@v6
        with:
          name: navscope-${{ runner.os }}
          path: ${{ runner.os == 'Windows' && 'dist' || 'navscope.tar.gz' }}
          if-no-files-found: error
