# Save as .github/workflows/bridge.yml, and set the repository variable TRANSIT_DEB to the URL of a package from
# `make dist`. It keeps the tasks and the issues in step. Tasks beside the code need a default branch that it may push to.
name: Bridge
on:
  schedule:
    - cron: "17 * * * *"
  workflow_dispatch:
permissions:
  contents: write
  issues: write
concurrency: transit-bridge
defaults:
  run:
    shell: bash # Only then does a failure within a pipe fail the step.
jobs:
  bridge:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # The transit-ids branch is needed, and transit-tasks for a shared board.
      - name: Install Transit
        env:
          TRANSIT_DEB: ${{ vars.TRANSIT_DEB }}
        run: curl -fsSL -o /tmp/transit.deb "$TRANSIT_DEB" && sudo apt-get install -y /tmp/transit.deb
      - name: Set up the bridge
        # With several projects, add -p PROJECT. Each job is a new clone, so the consent to a first sync is given here.
        # A sync that would close or rewrite more than 10 issues still fails, and is left to a person.
        run: |
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          transit bridge add github "$GITHUB_REPOSITORY" --url "$GITHUB_API_URL"
          git config "transit-bridge.$GITHUB_REPOSITORY.confirmed" true
      - name: Restore the copy of the issues
        # With it, a job asks only for what has changed, and goes on where the last one stopped.
        uses: actions/cache/restore@v4
        with:
          path: .git/transit/bridge/*.json
          key: transit-bridge-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: transit-bridge-
      - name: Exchange changes
        timeout-minutes: 25
        env:
          GH_TOKEN: ${{ github.token }}
          GH_ENTERPRISE_TOKEN: ${{ github.token }}
        run: |
          transit sync
          transit bridge sync
      - name: Publish the tasks
        if: ${{ !cancelled() }}
        run: transit sync
      - name: Save the copy of the issues
        if: ${{ always() }}
        uses: actions/cache/save@v4
        with:
          path: .git/transit/bridge/*.json
          key: transit-bridge-${{ github.run_id }}-${{ github.run_attempt }}
