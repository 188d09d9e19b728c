# Copy to .github/workflows/physics.yml. It expects invar2d's source in third_party/invar2d, as a
# submodule or a copy, and your scenarios and recordings in physics/.
name: physics

on:
  push:
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  check:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - name: Install the tools and libraries
        run: |
          apt-get update
          apt-get install -y --no-install-recommends ca-certificates git g++ cmake ninja-build \
            libeigen3-dev libhwy-dev libxxhash-dev nlohmann-json3-dev \
            libcli11-dev libfmt-dev libtbb-dev zlib1g-dev libzstd-dev libexpat1-dev
      - uses: actions/checkout@v5
        with:
          submodules: true
      - name: Build invar2d
        run: |
          cmake -S third_party/invar2d -B build -G Ninja
          cmake --build build
          tar -cf program.tar -C build invar2d
      - uses: actions/upload-artifact@v6
        with:
          name: program
          path: program.tar
      - name: Check the scenarios and recordings
        run: build/invar2d check physics --junit check.xml --markdown check.md
      - name: Show the summary
        if: ${{ !cancelled() && hashFiles('check.md') != '' }}
        run: cat check.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: check-report
          path: check.xml

  sweep:
    needs: check
    runs-on: ubuntu-latest
    container: debian:12
    strategy:
      fail-fast: false
      matrix:
        shard: [0, 1, 2, 3]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v7
        with:
          name: program
      - name: Unpack invar2d
        run: |
          apt-get update
          apt-get install -y --no-install-recommends libfmt9 libexpat1 libhwy1 libtbb12
          tar -xf program.tar -C /usr/local/bin
      - name: Sweep this shard's seeds
        # Exit 1 means that a run failed. The merge reports that, once for all shards.
        run: >
          GITHUB_ACTIONS=false invar2d sweep physics/level.json --seeds 1..1000 --input random
          --shard ${{ strategy.job-index }}/${{ strategy.job-total }}
          --out 'runs-{shard}.jsonl' || test $? = 1
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: runs-${{ matrix.shard }}
          path: runs-*.jsonl

  merge:
    needs: sweep
    if: ${{ !cancelled() && needs.sweep.result != 'skipped' }}
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - name: Unpack invar2d
        run: |
          apt-get update
          apt-get install -y --no-install-recommends libfmt9 libexpat1 libhwy1 libtbb12
          tar -xf program.tar -C /usr/local/bin
      - name: Sum up the shards
        run: invar2d merge runs-*.jsonl --junit sweep.xml --markdown sweep.md
      - name: Show the summary
        if: ${{ !cancelled() && hashFiles('sweep.md') != '' }}
        run: cat sweep.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: sweep-report
          path: sweep.xml
