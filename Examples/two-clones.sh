#!/usr/bin/env bash
# Two clones add, edit and sync tasks in a temporary folder. It needs `transit` on the PATH.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 GIT_AUTHOR_EMAIL=demo@example.com GIT_COMMITTER_EMAIL=demo@example.com

on() {
  local clone=$1
  shift
  printf '\n%s$ transit %s\n' "$clone" "$*"
  GIT_AUTHOR_NAME=$clone GIT_COMMITTER_NAME=$clone transit -C "$work/$clone" "$@"
}

git init -q --bare -b main "$work/remote.git"
git init -q -b main "$work/laptop"
git -C "$work/laptop" remote add origin "$work/remote.git"
on laptop init
on laptop project add Website -d "The public site"
on laptop project add "Mobile app" -d "The app for phones"
git -C "$work/laptop" push -qu origin main
git clone -q "$work/remote.git" "$work/desktop"

on laptop add "Fix login redirect" -p Website -t bug --priority high
on desktop add "Offline reading mode" -p "Mobile app"
on desktop add "Choose a search engine" -p Website -t research --offline
on laptop add "Document the public API" -p Website -t documentation --label docs
on laptop add "Upgrade the build image" -p "Mobile app" -t chore
on laptop sync
on desktop sync

# Both clones change the same task, and neither change is lost.
on laptop move T-1 ready-for-review
on desktop edit T-1 --assignee builder
on desktop move T-2 spec
on desktop move T-5 planning
on laptop "done" T-4
on laptop sync
on desktop sync
on laptop sync
on laptop board --print
