# A merge gate, for .github/workflows/. It expects assay in the folder or submodule assay/, the
# backend in my_sub.c, and require.jsonl from the report of a good run.
name: Conformance

on:
  pull_request:
  merge_group:

permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-latest
    container: buildpack-deps:bookworm # Debian 12, whose packages tools/run installs
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v7
        with:
          submodules: true
      - name: Build assay
        run: assay/tools/run --suite smoke
      - name: Build the backend
        run: cc -O2 my_sub.c -Iassay/conformance/kit/include -Lassay/build/lib -lassay_kit -o my_sub
      - name: Run one shard
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
          FOLDER: shards/${{ matrix.shard }}
        # Status 1 means that failures were found, which is for the merge to say.
        run: |
          assay/build/bin/assay run --backend exec:./my_sub --op tfl.sub --require require.jsonl \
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
      - name: Build assay
        run: assay/tools/run --suite smoke
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          merge-multiple: true # each artifact holds a folder of its own
          path: shards
      - name: Merge
        run: assay/build/bin/assay report shards/* --out report
      - name: Summarize
        if: always()
        run: |
          { cat report/summary.md || echo "No report: see the log."; } >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: report
          path: report
          overwrite: true
