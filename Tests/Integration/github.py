"""A stand-in for GitHub's issue API, written from its documentation. It serves the one repository acme/site."""

import hashlib
import itertools
import json
import re
import time
from urllib.parse import unquote, urlencode

from loopback import Server

REPOSITORY = "/repos/acme/site"
USERS = {"ana-token": "ana", "ben-token": "ben", "reader-token": "reader", "app-token": "github-actions[bot]"}
ASSIGNABLE = ["ana", "ben", "cho"]


def stamp(age=0):
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() - age))


class GitHub(Server):
    def __init__(self):
        super().__init__()
        self.issues = {}
        self.comments = []
        self.milestones = []
        self.labels = []
        self.serials = itertools.count(500)
        self.spacing = 1
        self.most_comments = 30_000
        self.gone = {}
        self.statuses = []
        self.versions = ["2022-11-28", "2026-03-10"]
        self.page_size = 100
        self.last_write = float("-inf")
        self.numbers = itertools.count(1)

    # What people do on the site.

    def open(self, title, author="visitor", age=3600, **values):
        number = next(self.numbers)
        issue = {"number": number, "id": 9000 + number, "title": title, "body": None, "author": author}
        issue |= {"state": "open", "state_reason": None, "closed_at": None, "locked": False, "milestone": None}
        issue |= {"labels": [], "assignees": [], "parent": None, "blockers": []}
        self.issues[number] = issue | {"created_at": stamp(age), "updated_at": stamp(age)} | values
        return self.issues[number]

    def edit(self, number, **values):
        self.issues[number] |= values | {"updated_at": stamp()}

    def comment(self, number, body, author="visitor", age=0):
        serial = next(self.serials)
        comment = {"id": serial, "node_id": f"IC_{serial}", "body": body, "user": {"login": author}}
        comment |= {"created_at": stamp(age), "updated_at": stamp(age)}
        self.comments.append(comment | {"issue_url": f"{self.url}{REPOSITORY}/issues/{number}"})
        self.issues[number]["updated_at"] = stamp(age)
        return self.comments[-1]

    def remove(self, number, status):
        del self.issues[number]
        self.gone[number] = status

    def label_id(self, name):
        if name not in self.labels:
            self.labels.append(name)
        return self.labels.index(name) + 1

    def milestone(self, title):
        if title not in [each["title"] for each in self.milestones]:
            number = len(self.milestones) + 1
            self.milestones.append({"id": 300 + number, "number": number, "title": title})
        return next(each for each in self.milestones if each["title"] == title)

    def rename_label(self, old, new):
        self.labels[self.label_id(old) - 1] = new
        for issue in self.issues.values():
            issue["labels"] = [new if name == old else name for name in issue["labels"]]

    def rename_milestone(self, old, new):
        self.milestone(old)["title"] = new
        for issue in self.issues.values():
            issue["milestone"] = new if issue["milestone"] == old else issue["milestone"]

    def change_comment(self, serial, body):
        """None deletes it."""
        (comment,) = [each for each in self.comments if each["id"] == serial]
        comment |= {"body": body, "updated_at": stamp()}
        if body is None:
            self.comments.remove(comment)
        self.edit(int(comment["issue_url"].split("/")[-1]))
        return comment

    # The API.

    def answer(self, request):
        status, headers, body = self.route(request)
        if request.method == "GET" and status == 200:
            etag = '"' + hashlib.sha1(json.dumps(body).encode()).hexdigest() + '"'
            status, body = (304, b"") if request.headers["If-None-Match"] == etag else (status, body)
            headers |= {"ETag": etag}
        self.statuses.append(status)
        return status, headers, body

    def route(self, request):
        user = USERS.get(request.headers.get("Authorization", "").removeprefix("Bearer "))
        if request.headers["X-GitHub-Api-Version"] not in self.versions:
            return 410, {}, {"message": "This API version is retired"}
        if user is None and ("Authorization" in request.headers or request.method != "GET"):
            return 401, {}, {"message": "Bad credentials"}
        if request.method != "GET":
            assert time.monotonic() - self.last_write >= self.spacing, "writes must be a second apart"
            self.last_write = time.monotonic()
        path = request.path.replace("/repositories/77", REPOSITORY).removeprefix(REPOSITORY)
        if match := re.fullmatch(r"/issues/(\d+)(.*)", path):
            return self.route_issue(request, int(match[1]), match[2], user)
        match request.method, *path.split("/")[1:]:
            case "PATCH" | "DELETE", "issues", "comments", serial:
                comment = self.change_comment(int(serial), (request.json or {}).get("body"))
                return (200, {}, comment) if request.method == "PATCH" else (204, {}, b"")
            case "PATCH", "labels", name:
                self.rename_label(unquote(name), request.json["new_name"])
                return 200, {}, {}
            case "PATCH", "milestones", number:
                self.rename_milestone(self.milestones[int(number) - 1]["title"], request.json["title"])
                return 200, {}, {}
        match request.method, path:
            case "GET", "/labels":
                return self.page(request, path, [{"id": self.label_id(name), "name": name} for name in self.labels])
            case "GET", "/user":
                is_app = user.endswith("[bot]")
                return (403, {}, {"message": "Not accessible by integration"}) if is_app else (200, {}, {"login": user})
            case "GET", "":
                count = sum(issue["state"] == "open" for issue in self.issues.values())
                return 200, {}, {"id": 77, "full_name": "acme/site", "has_issues": True, "open_issues_count": count}
            case "GET", "/issues":
                state = request.query.get("state", "open")
                issues = [issue for issue in reversed(self.issues.values()) if state in ["all", issue["state"]]]
                return self.page(request, path, [self.show(issue) for issue in issues])
            case "POST", "/issues":
                issue = self.open(request.json["title"], author=user, age=0, body=request.json.get("body"))
                return 201, {}, self.show(issue)
            case "GET", "/issues/comments":
                order = "updated_at" if request.query.get("sort") == "updated" else "id"
                changed = [each for each in self.comments if each["updated_at"] >= request.query.get("since", "")]
                return self.page(request, path, sorted(changed, key=lambda each: each[order])[: self.most_comments])
            case "GET", "/assignees":
                return self.page(request, path, [{"login": login} for login in ASSIGNABLE])
            case "GET", "/milestones":
                return self.page(request, path, self.milestones)
            case "POST", "/milestones":
                return 201, {}, self.milestone(request.json["title"])
        return super().answer(request)

    def route_issue(self, request, number, rest, user):
        if number not in self.issues:
            return self.gone.get(number, 404), {"Location": f"{self.url}/repos/acme/other/issues/1"}, {}
        issue = self.issues[number]
        by_id = {each["id"]: each for each in self.issues.values()}
        match request.method, *rest.split("/")[1:]:
            case ("GET",):
                return 200, {}, self.show(issue)
            case "GET", "comments":
                return 200, {}, self.comments_on(number)
            case "GET", "dependencies", "blocked_by":
                return 200, {}, [self.show(self.issues[blocker]) for blocker in issue["blockers"]]
            case "POST", "comments" if len(request.json["body"]) > 65536:
                return 422, {}, {"message": "Body is too long"}
            case "POST", "labels" if max(map(len, request.json["labels"])) > 50:
                return 422, {}, {"message": "Name is too long"}
            case ("PATCH",) if "Copilot" in request.json.get("assignees", []):
                return 422, {}, {"message": "Validation Failed"}
            case "POST" | "DELETE", "assignees":
                named = [login for login in request.json["assignees"] if login in ASSIGNABLE and user != "reader"]
                others = [login for login in issue["assignees"] if login not in named]
                issue["assignees"] = named + others if request.method == "POST" else others
            case "POST", "comments":
                return 201, {}, self.comment(number, request.json["body"], author=user)
            case ("PATCH",) if user != "reader" or issue["author"] == user:
                self.patch(issue, request.json, may_push=user != "reader")
            case _ if user == "reader":
                return 403, {}, {"message": "Must have push access"}
            case "POST", "labels":
                issue["labels"] = sorted({*issue["labels"], *request.json["labels"]})
            case "DELETE", "labels", name:
                issue["labels"].remove(unquote(name))
            case "POST", "dependencies", "blocked_by":
                issue["blockers"].append(by_id[request.json["issue_id"]]["number"])
            case "DELETE", "dependencies", "blocked_by", blocker:
                issue["blockers"].remove(by_id[int(blocker)]["number"])
            case "POST", "sub_issues":
                by_id[request.json["sub_issue_id"]]["parent"] = number
            case "DELETE", "sub_issue":
                by_id[request.json["sub_issue_id"]]["parent"] = None
            case _:
                return super().answer(request)
        self.edit(number)
        return 200, {}, self.show(issue)

    def patch(self, issue, values, may_push):
        issue |= {key: values[key] for key in ["title", "body"] if key in values}
        if values.get("state", issue["state"]) != issue["state"]:
            usual = "completed" if values["state"] == "closed" else "reopened"
            issue |= {"state": values["state"], "state_reason": values.get("state_reason", usual)}
        if not may_push:
            return
        issue["labels"] = values.get("labels", issue["labels"])
        issue["assignees"] = [login for login in values.get("assignees", issue["assignees"]) if login in ASSIGNABLE]
        if "milestone" in values:
            issue["milestone"] = values["milestone"] and self.milestones[values["milestone"] - 1]["title"]

    def comments_on(self, number):
        return [comment for comment in self.comments if comment["issue_url"].endswith(f"/{number}")]

    def show(self, issue):
        issues = f"{self.url}{REPOSITORY}/issues"
        return {key: value for key, value in issue.items() if key not in ["author", "parent", "blockers"]} | {
            "html_url": f"{self.url}/acme/site/issues/{issue['number']}",
            "user": {"login": issue["author"]},
            "labels": [{"id": self.label_id(name), "name": name} for name in issue["labels"]],
            "assignees": [{"login": login} for login in issue["assignees"]],
            "milestone": issue["milestone"] and self.milestone(issue["milestone"]),
            "comments": len(self.comments_on(issue["number"])),
            "parent_issue_url": issue["parent"] and f"{issues}/{issue['parent']}",
            "issue_dependencies_summary": {"total_blocked_by": issue.get("lagging_count", len(issue["blockers"]))},
        }

    def page(self, request, path, items):
        """Only the Link header leads to the next page."""
        query = request.query
        items = [item for item in items if item.get("updated_at", "") >= query.get("since", "")]
        start = int(query.get("after", 0))
        end = start + min(int(query.get("per_page", 30)), self.page_size)
        link = f'<{self.url}/repositories/77{path}?{urlencode(query | {"after": end})}>; rel="next"'
        return 200, {"Link": link} if end < len(items) else {}, items[start:end]
