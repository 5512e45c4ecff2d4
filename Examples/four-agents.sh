#!/usr/bin/env bash
# Four agents in four worktrees each claim a task at the same moment, work, leave a note and hand it over.
# The person on main sees what needs them. It needs `transit` on the PATH.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 GIT_AUTHOR_NAME=person GIT_COMMITTER_NAME=person
export GIT_AUTHOR_EMAIL=demo@example.com GIT_COMMITTER_EMAIL=demo@example.com

git init -q -b main "$work/main"
cd "$work/main"
transit init >/dev/null
transit project add Website -d "The public site"
for name in "Fix login redirect" "Add a site map" "Cache the images" "Translate the footer"; do transit add "$name"; done
transit move 1 2 3 4 ready-for-implementation

agent() {
  cd "$work/$1"
  export TRANSIT_ACTOR=$1
  local task
  task=T-$(transit next --claim --json | sed 's/.*"displayId":\([0-9]*\).*/\1/')
  echo "$task" >"$1.txt"
  git add "$1.txt"
  # With --no-commit, the note and the handoff ride in the same commit as the code.
  transit comment "$task" "Done; the change is in $1.txt." --no-commit
  transit move "$task" ready-for-review --no-commit
  git commit -qm "Fixes $task"
}

for number in 1 2 3 4; do git worktree add -q -b "agent-$number" "$work/agent-$number"; done
agents=()
for number in 1 2 3 4; do
  agent "agent-$number" &
  agents+=("$!")
done
for process in "${agents[@]}"; do wait "$process"; done

printf '\nWhat needs the person:\n'
transit list --branches --status ready-for-review

printf '\nThey merge the branches, and close what those fixed:\n'
for number in 1 2 3 4; do git merge -q --no-edit "agent-$number"; done
transit "done" --merged
