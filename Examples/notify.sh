#!/usr/bin/env bash
# Tells a chat of each change to the tasks that match a query. After a restart it goes on where it stopped.
# Usage, in a clone: notify.sh WEBHOOK_URL [QUERY]. The hook takes {"text": ...}, as those of Slack and Mattermost do.
set -euo pipefail

hook=$1
last=$(git rev-parse --git-common-dir)/notify-last
[[ -s $last ]] || transit intent query-changes '{}' | jq -r .next >"$last"

transit watch --json --since "$(<"$last")" -- "${2:-}" | while read -r change; do
  # The escapes keep a task's name from making a link or calling a channel.
  jq -c '.actor as $actor | [.changes[] | "\($actor) \(.change) T-\(.displayId // "?") \(.name)"] | select(length > 0)
    | {text: join("\n") | gsub("&"; "&amp;") | gsub("<"; "&lt;") | gsub(">"; "&gt;") | gsub("@"; "@\u200b")}' <<<"$change" |
    while read -r message; do
      curl -fsS --retry 5 -o /dev/null -H 'Content-Type: application/json' --data-raw "$message" "$hook"
    done
  jq -r .commit <<<"$change" >"$last"
done
