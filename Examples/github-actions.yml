# Save as .github/workflows/tasks.yml, and set the repository variable TRANSIT_DEB to the URL of a package from
# `make dist`. It fails a pull request that breaks the tasks, and shows their diff.
name: Tasks
on: pull_request
permissions:
  contents: read
  pull-requests: write
jobs:
  tasks:
    runs-on: ubuntu-24.04
    env:
      BASE: origin/${{ github.base_ref }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # The merge base and the transit-ids branch are needed.
      - name: Install Transit
        env:
          TRANSIT_DEB: ${{ vars.TRANSIT_DEB }}
        run: curl -fsSL -o /tmp/transit.deb "$TRANSIT_DEB" && sudo apt-get install -y /tmp/transit.deb
      - name: Check the tasks
        run: transit check --base "$BASE" --format github
      - name: Summarise the changes
        run: transit diff "$BASE...HEAD" --format markdown | tee tasks.md >> "$GITHUB_STEP_SUMMARY"
      - name: Post the changes
        # A fork's token cannot comment. The job summary shows the same text.
        if: github.event.pull_request.head.repo.full_name == github.repository
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
        run: |
          grep -qx 'No tasks changed.' tasks.md && exit 0
          gh pr comment "$NUMBER" --body-file tasks.md --edit-last || gh pr comment "$NUMBER" --body-file tasks.md
