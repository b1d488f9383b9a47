# The compilers that only other systems have. .ci/run has all else that a change must pass.
name: Platforms

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  desktop:
    name: ${{ matrix.compiler }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { compiler: MSVC, runner: windows-2022 }
          - { compiler: Apple Clang, runner: macos-15 }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: cmake -B build/native-tests -DFSM_STANDALONE=ON -DCMAKE_BUILD_TYPE=Release
      - run: cmake --build build/native-tests --config Release --parallel 4
      - run: ctest --test-dir build/native-tests -C Release --output-on-failure --no-tests=error

  apple-packages:
    runs-on: macos-15
    steps:
      - uses: actions/checkout@v4
      - run: brew install bash ninja
      - run: ./dev package cpp osx ios-arm64
      - run: codesign --verify --verbose build/native/osx/libfsm.dylib
      - uses: actions/upload-artifact@v4
        with:
          name: apple
          path: build/native/

  # The library that Linux cross-compiles, and that the packages therefore have, on a real Mac.
  cross-compiled:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: ./dev package cpp osx
      - uses: actions/upload-artifact@v4
        with:
          name: cross-compiled
          path: build/native/osx/libfsm.dylib

  cross-compiled-on-mac:
    needs: cross-compiled
    strategy:
      matrix:
        runner: [macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: cross-compiled
      - run: codesign --verify --verbose libfsm.dylib
      - run: |
          for source in examples/c/pinned_run.c tests/platforms/allocator.c; do
            cc -Iinclude "$source" -L. -lfsm -Wl,-rpath,"$PWD" -o check
            ./check
          done

  android:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: ./dev package cpp android-arm64 android-x64
      - run: sudo chmod a+rw /dev/kvm
      - uses: reactivecircus/android-emulator-runner@v2
        with:
          api-level: 30
          arch: x86_64
          script: ./dev verify android android-x64
      - uses: actions/upload-artifact@v4
        with:
          name: android
          path: build/native/
