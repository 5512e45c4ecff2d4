# Add to .gitlab-ci.yml. Set the CI variable TRANSIT_DEB to the URL of a package from `make dist`, and
# TRANSIT_NOTE_TOKEN to a project token with the api scope; the job's own token cannot post notes.

# Without these rules, this job would get a merge request pipeline to itself, and that alone would gate the merge. With
# them, a merge request has one pipeline with every job. Keep your own workflow rules if they already see to that. A job
# of yours that has rules must allow merge_request_event.
workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH && $CI_OPEN_MERGE_REQUESTS && $CI_PIPELINE_SOURCE == "push"
      when: never
    - when: always

tasks:
  image: debian:12
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
    BASE: target/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME
  before_script:
    - apt-get update && apt-get install -y curl
    - curl -fsSL -o /tmp/transit.deb "$TRANSIT_DEB" && apt-get install -y /tmp/transit.deb
  script:
    # For a fork's merge request, origin is the fork. The base and the counter are the target project's. A private
    # one must allow the fork's job token.
    - git config remote.target.url "${CI_MERGE_REQUEST_PROJECT_URL/:\/\//://gitlab-ci-token:$CI_JOB_TOKEN@}.git"
    - git fetch --prune --no-tags target '+refs/heads/*:refs/remotes/target/*'
    - transit config remote target
    - transit check --base "$BASE"
    - transit diff "$BASE...HEAD" --format markdown | tee tasks.md
    - |
      if [ -n "${TRANSIT_NOTE_TOKEN:-}" ] && ! grep -qx 'No tasks changed.' tasks.md; then
        curl -fsS --header "PRIVATE-TOKEN: $TRANSIT_NOTE_TOKEN" --data-urlencode body@tasks.md \
          "$CI_API_V4_URL/projects/$CI_MERGE_REQUEST_PROJECT_ID/merge_requests/$CI_MERGE_REQUEST_IID/notes"
      fi
