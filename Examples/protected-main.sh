#!/usr/bin/env bash
# A team with a protected main keeps its tasks on a shared board: triage, a bug filed in the middle of a feature, and
# a squashed pull request that closes its task. No task commit reaches main. It needs `transit` on the PATH.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 GIT_AUTHOR_EMAIL=demo@example.com GIT_COMMITTER_EMAIL=demo@example.com

at() {
  local clone=$1
  shift
  (cd "$work/$clone" && GIT_AUTHOR_NAME=$clone GIT_COMMITTER_NAME=$clone "$@")
}

on() {
  local word line=$1\$
  for word in "${@:2}"; do
    if [[ $word == *' '* ]]; then line+=" \"$word\""; else line+=" $word"; fi
  done
  printf '\n%s\n' "$line"
  at "$@"
}

# The forge is a repository that refuses every push to main.
git init -q -b main "$work/forge"
at forge git commit -q --allow-empty -m "Start the site"
cat >"$work/forge/.git/hooks/update" <<'HOOK'
#!/bin/sh
test "$1" != refs/heads/main || { echo "main is protected" >&2; exit 1; }
HOOK
chmod +x "$work/forge/.git/hooks/update"

# Writes are published in the background, and reads refresh once a minute. A script is faster than people are, so this
# one uses --wait and `transit sync` wherever the next step is someone else's.
git clone -q "$work/forge" "$work/ana"
on ana transit init --shared
on ana transit project add Website -d "The public site"
on ana transit add "Fix login redirect" -t bug --item "Keep the query string"
on ana transit add "Add a site map"

# Triage needs no pull request.
on ana transit edit T-1 --priority high
on ana transit move T-1 T-2 ready-for-implementation --wait

# A fresh clone needs no set-up.
git clone -q "$work/forge" "$work/ben"
on ben git switch -q -c fix-login
on ben transit next --claim --fields displayId,name,assignee

# A bug that is filed on a feature branch is everyone's at once.
on ben transit add "Logout keeps the session" -t bug --discovered-from T-1 --wait
on ana transit sync
on ana transit list

echo "redirect" >"$work/ben/login.txt"
at ben git add login.txt
on ben git commit -qm "Keep the query string after login" -m "Fixes T-1"
on ben git push -qu origin fix-login
on ben transit tick T-1 1
on ben transit move T-1 ready-for-review --wait
on ben transit diff --format markdown

# The forge squashes the pull request, and deletes its branch.
at forge git merge -q --squash fix-login >/dev/null
at forge git commit -qm "Keep the query string after login (#1)" -m "Fixes T-1"
at forge git branch -qD fix-login

on ana git pull -q --ff-only
on ana transit sync
on ana transit "done" --merged --wait
on ben transit sync
on ben transit list --all

# Main has the code, and no task commit.
on forge git log --format=%s --name-only main
