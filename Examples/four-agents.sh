#!/usr/bin/env bash
# Four agents work through a board at once, with one `transit run`. It needs `transit` on the PATH.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 GIT_AUTHOR_NAME=person GIT_COMMITTER_NAME=person
export GIT_AUTHOR_EMAIL=demo@example.com GIT_COMMITTER_EMAIL=demo@example.com

git init -q -b main "$work/site"
cd "$work/site"
git commit -q --allow-empty -m "Start the site"
transit init --shared >/dev/null
transit project add Website -d "The public site"
for name in "Fix login redirect" "Add a site map" "Cache the images" "Translate the footer"; do
  transit add "$name" --status ready-for-implementation
done

# A stand-in for a coding agent. It gets its task as JSON on standard input.
cat >"$work/agent" <<'AGENT'
#!/bin/sh -e
case $(cat) in
*'"name":"Translate the footer"'*) exec transit ask "$TRANSIT_TASK" "Into which languages?" ;;
esac
echo "The work of $TRANSIT_ACTOR" >"$TRANSIT_TASK.txt"
git add .
git commit -qm "Fixes $TRANSIT_TASK"
transit comment "$TRANSIT_TASK" "The change is in $TRANSIT_TASK.txt."
AGENT
chmod +x "$work/agent"

printf '\nThe whole fleet:\n'
transit run --jobs 4 -- "$work/agent"

printf '\nThe person merges the branches, and closes what those fixed:\n'
for branch in $(git branch --format='%(refname:short)' --list 't-*'); do git merge -q --no-edit "$branch"; done
transit "done" --merged
transit list
