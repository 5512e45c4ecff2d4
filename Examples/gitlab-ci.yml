# Add to .gitlab-ci.yml. Set the CI variable TRANSIT_DEB to the URL of a package from `make dist`, and
# TRANSIT_NOTE_TOKEN to a project token with the api scope; the job's own token cannot post notes.
tasks:
  image: debian:12
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
    BASE: origin/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME
  before_script:
    - apt-get update && apt-get install -y curl
    - curl -fsSL -o /tmp/transit.deb "$TRANSIT_DEB" && apt-get install -y /tmp/transit.deb
  script:
    - git fetch origin '+refs/heads/*:refs/remotes/origin/*'
    - transit check --base "$BASE"
    - transit diff "$BASE...HEAD" --format markdown | tee tasks.md
    - |
      if [ -n "${TRANSIT_NOTE_TOKEN:-}" ] && ! grep -qx 'No tasks changed.' tasks.md; then
        curl -fsS --header "PRIVATE-TOKEN: $TRANSIT_NOTE_TOKEN" --data-urlencode body@tasks.md \
          "$CI_API_V4_URL/projects/$CI_PROJECT_ID/merge_requests/$CI_MERGE_REQUEST_IID/notes"
      fi
