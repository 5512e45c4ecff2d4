#!/usr/bin/env bash
# Ana and Ben plan a release, work on it in two clones, and move it to a shared board. It all happens in a temporary
# folder, and needs `transit` on the PATH.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 GIT_PAGER=cat
export GIT_AUTHOR_EMAIL=demo@example.com GIT_COMMITTER_EMAIL=demo@example.com
unset TRANSIT_DIR TRANSIT_ACTOR

bold='' plain=''
if [[ -t 1 && -z ${NO_COLOR:-} ]]; then bold=$'\e[1m' plain=$'\e[0m'; fi

chapter() { printf '\n\n%s== %s ==%s\n' "$bold" "$1" "$plain"; }
say() { printf '\n# %s\n' "$1"; }

# Runs a command in someone's clone.
as() {
  local person=$1
  shift
  (cd "$work/$person" && GIT_AUTHOR_NAME=$person GIT_COMMITTER_NAME=$person "$@" 2>&1)
}

# The same, after showing it as it would be typed.
show() {
  local word line=$1\$
  for word in "${@:2}"; do
    if [[ $word == *' '* ]]; then line+=" \"$word\""; else line+=" $word"; fi
  done
  printf '%s%s%s\n' "$bold" "$line" "$plain"
  as "$@"
}

git init -q --bare -b main "$work/website.git"
git init -q -b main "$work/ana"
as ana git remote add origin "$work/website.git"
as ana git commit -q --allow-empty -m "Start the site"
as ana git push -qu origin main

chapter "1. A plan"
say "Ana has a repository with a remote. That is all that Transit needs."
show ana transit init | sed -n 1,2p
show ana transit add "Fix login redirect" -t bug --priority high

say "She plans a release: a milestone, and a feature in two steps, of which one waits for the other."
show ana transit milestone add v1.0 --due 14d
show ana transit add "Site search" --milestone v1.0
show ana transit add "Choose an engine" -t research --parent T-2
show ana transit add "Index the pages" --parent T-2 --blocked-by T-3
show ana transit "done" T-3
show ana transit list --tree --all
show ana transit milestone list

say "Each change is a commit that holds only task files."
show ana git log --format=%s -3
show ana transit sync

chapter "2. Two clones"
say "Ben clones the repository, and has the tasks. Numbers come from the remote, so none is given twice."
git clone -q "$work/website.git" "$work/ben"
show ben transit add "Document the API" -t documentation
show ana transit add "Upgrade the build image" -t chore

say "Both change T-1 before either syncs. The changes merge, field by field."
show ana transit move T-1 planning
show ben transit edit T-1 --label auth
show ana transit sync
show ben transit sync
show ana transit sync
show ana transit list login

chapter "3. A shared board"
say "So far the tasks follow the branch. Ana moves them to one board for every branch and clone."
show ana transit share
show ana git push -q
show ben git pull -q --ff-only

say "Ben takes a task, on a branch of its own. The first claim wins, so Ana cannot take it too."
show ben transit start T-4 --branch --wait
if show ana transit start T-4; then exit 1; fi

say "Changes are published in the background. This script is faster than people are, so it waits and syncs."
show ben transit move T-4 ready-for-review -m "All 120 pages are indexed" --wait
show ana transit sync

say "Ana is still on main and nothing was merged, yet she sees Ben's work."
show ana transit board --print

say "To try it in a repository of yours: make install, then transit init"
