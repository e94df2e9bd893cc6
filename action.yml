name: assay
description: Installs assay, runs your commands with it, and publishes their report

inputs:
  run:
    description: Commands for bash, with assay on the PATH. Without them, the action only installs
    default: ""
  report:
    description: The folder of the report that the commands write. Without it, nothing is published
    default: ""
  artifact:
    description: The name of the artifact that gets the report
    default: report
  wheel:
    description: The path or URL of a wheel of assay. Without it, the action builds one once, and caches it
    default: ""
  extras:
    description: The wheel's extras, such as runtimes
    default: ""

outputs:
  junit:
    description: The path of junit.xml, for an action that shows test results
    value: ${{ inputs.report }}/junit.xml

runs:
  using: composite
  steps:
    - id: sources
      if: inputs.wheel == ''
      shell: bash
      run: '"$GITHUB_ACTION_PATH/tools/action" key >>"$GITHUB_OUTPUT"'
    - id: cache
      if: inputs.wheel == ''
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/assay-wheel
        key: ${{ steps.sources.outputs.key }}
    - if: inputs.wheel == '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/tools/action" build'
    # It is saved before the run, which may fail.
    - if: inputs.wheel == '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/assay-wheel
        key: ${{ steps.sources.outputs.key }}
    - shell: bash
      env:
        WHEEL: ${{ inputs.wheel }}
        EXTRAS: ${{ inputs.extras }}
      run: '"$GITHUB_ACTION_PATH/tools/action" install "$WHEEL" "$EXTRAS" >>"$GITHUB_PATH"'
    - if: inputs.run != ''
      shell: bash
      env:
        COMMANDS: ${{ inputs.run }}
      run: bash -eo pipefail -c "$COMMANDS"
    - if: always() && inputs.report != ''
      shell: bash
      env:
        REPORT: ${{ inputs.report }}
      run: |
        { cat -- "$REPORT/summary.md" || echo "No report: see the log."; } >>"$GITHUB_STEP_SUMMARY"
    - if: always() && inputs.report != ''
      uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.artifact }}
        path: ${{ inputs.report }}
        overwrite: true
