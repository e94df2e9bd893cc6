# A nightly campaign, for .github/workflows/. It expects assay in the folder or submodule assay/,
# the kernels in kernel.c, and the known failures in known.jsonl, which may be empty.
name: Campaign

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

# Of two campaigns at once, only one would pass its corpus on.
concurrency: campaign

env:
  SEED: ${{ github.run_id }} # new each night, and the same in every shard and on a re-run
  FUZZ_TIME: 30m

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
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v7
        with:
          submodules: true
      - uses: actions/cache/restore@v5
        with:
          path: corpus
          key: corpus-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: corpus-
      - uses: ./assay
      - name: Fuzz one shard
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
          FOLDER: shards/${{ matrix.shard }}
        # Status 1 means that failures were found, which is for the merge to say.
        run: |
          mkdir -p corpus "$FOLDER"
          mv corpus "$FOLDER"
          assay fuzz --kernel kernel.c --known known.jsonl \
            --seed "$SEED" --time "$FUZZ_TIME" --corpus "$FOLDER/corpus" \
            --shard "$SHARD" --report "$FOLDER/report" || [ $? = 1 ]
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          path: shards
          overwrite: true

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
      # The corpus is saved before the verdict, since it grows on the nights that fail.
      - uses: actions/cache/restore@v5
        with:
          path: corpus
          key: corpus-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: corpus-
      - name: Collect the corpus
        # A file is named after its case, so two of one name are the same case.
        run: |
          mkdir -p corpus shards
          find shards -path 'shards/*/corpus/*.jsonl' -exec cp {} corpus ';'
      - uses: actions/cache/save@v5
        with:
          path: corpus
          key: corpus-${{ github.run_id }}-${{ github.run_attempt }}
      - name: Merge
        uses: ./assay
        with:
          run: assay report shards/*/report --out report
          report: report
