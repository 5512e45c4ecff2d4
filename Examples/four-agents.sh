#!/usr/bin/env bash
# Four agents with one git identity each claim a task at the same moment, work, leave a note and hand it over. Two are
# in worktrees of the person's clone, and two in clones of their own. It needs `transit` on the PATH.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 GIT_AUTHOR_NAME=person GIT_COMMITTER_NAME=person
export GIT_AUTHOR_EMAIL=demo@example.com GIT_COMMITTER_EMAIL=demo@example.com

git init -q --bare -b main "$work/remote.git"
git init -q -b main "$work/main"
cd "$work/main"
git remote add origin "$work/remote.git"
git commit -q --allow-empty -m "Start the site"
git push -qu origin main
transit init --shared >/dev/null
transit project add Website -d "The public site"
for name in "Fix login redirect" "Add a site map" "Cache the images" "Translate the footer"; do
  transit add "$name" --status ready-for-implementation --wait
done

printf '\nAn agent takes a task under a short lease, and is never heard of again:\n'
transit next --claim --lease 1s --as crashed --wait --fields displayId,name,assignee
sleep 1
transit claims

for name in agent-1 agent-2; do git worktree add -q -b "$name" "$work/$name"; done
for name in agent-3 agent-4; do
  git clone -q "$work/remote.git" "$work/$name"
  git -C "$work/$name" switch -q -c "$name"
done

printf '\nWhat a fresh agent is told:\n'
transit -C "$work/agent-3" prime --as agent-3

agent() {
  cd "$work/$1"
  export TRANSIT_ACTOR=$1
  local task
  task=T-$(transit next --claim --resume --lease 30m --fields displayId | tr -dc 0-9)
  echo "$task" >"$1.txt"
  git add "$1.txt"
  git commit -qm "Fixes $task"
  git push -qu origin "$1"
  # A handover returns once the remote has it, so the agent can exit at once.
  transit move "$task" ready-for-review -m "The change is in $1.txt."
}

printf '\nFour agents start at once:\n'
agents=()
for number in 1 2 3 4; do
  agent "agent-$number" &
  agents+=("$!")
done
for process in "${agents[@]}"; do wait "$process"; done

printf '\nWhat needs the person:\n'
transit claims

printf '\nThe task of the agent that crashed was taken over:\n'
transit show T-1

printf '\nThey merge the branches, and close what those fixed:\n'
git fetch -q
for number in 1 2 3 4; do git merge -q --no-edit "origin/agent-$number"; done
git push -q
transit sync
transit "done" --merged --wait
transit claims
