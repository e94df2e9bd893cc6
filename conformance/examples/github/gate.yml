# A merge gate, for .github/workflows/. It expects assay in the folder or submodule assay/, the
# kernels in kernel.c, and require.jsonl from the report of a good run.
name: Conformance

on:
  pull_request:
  merge_group:

permissions:
  contents: read

jobs:
  # Only this job ever compiles assay, and only when the cache lacks its wheel.
  install:
    runs-on: ubuntu-latest
    container: buildpack-deps:bookworm # Debian 12, on which assay is tested
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
        with:
          submodules: true
      - uses: ./assay

  shard:
    needs: install
    runs-on: ubuntu-latest
    container: buildpack-deps:bookworm
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v7
        with:
          submodules: true
      - uses: ./assay
      - name: Run one shard
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
          FOLDER: shards/${{ matrix.shard }}
        # Status 1 means that failures were found, which is for the merge to say.
        run: |
          assay run --kernel kernel.c --require require.jsonl \
            --shard "$SHARD" --report "$FOLDER" || [ $? = 1 ]
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          path: shards
          overwrite: true

  # Make this the required check. It always runs, since GitHub counts a skipped check as passed.
  merge:
    needs: shard
    if: always()
    runs-on: ubuntu-latest
    container: buildpack-deps:bookworm
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
        with:
          submodules: true
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          merge-multiple: true # each artifact holds a folder of its own
          path: shards
      - name: Merge
        uses: ./assay
        with:
          run: assay report shards/* --out report
          report: report
