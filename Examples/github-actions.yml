# Save as .github/workflows/tasks.yml, and set the repository variable TRANSIT_DEB to the URL of a package from
# `make dist`. It fails a pull request that breaks the tasks, and shows their diff.
name: Tasks
on: pull_request
permissions:
  contents: read
  pull-requests: write
defaults:
  run:
    shell: bash # Only then does a failure within a pipe fail the step.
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
          ISSUES: repos/${{ github.repository }}/issues
          NUMBER: ${{ github.event.pull_request.number }}
          MARKER: <!-- transit-task-changes -->
        run: |
          # Every workflow comments as the same bot, so the marker tells this one's comment from the others'.
          id=$(gh api --paginate "$ISSUES/$NUMBER/comments" --jq \
            '.[] | select(.user.login == "github-actions[bot]" and (.body | startswith(env.MARKER))) | .id' | tail -n 1)
          { echo "$MARKER"; cat tasks.md; } > comment.md
          if [ -n "$id" ]; then
            gh api --silent --method PATCH "$ISSUES/comments/$id" --field body=@comment.md
          elif ! grep -qx 'No tasks changed.' tasks.md; then
            gh api --silent "$ISSUES/$NUMBER/comments" --field body=@comment.md
          fi
