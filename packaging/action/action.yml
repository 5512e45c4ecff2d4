name: Transit
description: Installs Transit, fails a pull request that breaks the tasks, and puts their diff in the job's summary.
inputs:
  release:
    description: The address of a folder with Transit's packages and their SHA256SUMS, such as a release's downloads.
    required: true
  base:
    description: The branch to check against. Check out with fetch-depth 0. If it is empty, Transit is only installed.
    default: ${{ github.base_ref }}
runs:
  using: composite
  steps:
    - shell: bash
      env:
        RELEASE: ${{ inputs.release }}
      run: '"$GITHUB_ACTION_PATH/install" "$RELEASE" "$RUNNER_TEMP/transit" >> "$GITHUB_PATH"'
    - shell: bash
      if: inputs.base != ''
      env:
        BASE: origin/${{ inputs.base }}
      run: '"$GITHUB_ACTION_PATH/check" "$BASE" "$GITHUB_STEP_SUMMARY"'
