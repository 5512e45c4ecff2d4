"""A stand-in for GitLab's issue API, written from its documentation. It serves the one project acme/web/site.

What people do on the site is the same as on the stand-in for GitHub, so only the API is its own.
"""

import re

from github import ASSIGNABLE, USERS, GitHub

NAME = "acme/web/site"


def person(login):
    return {"id": 1 + [*ASSIGNABLE, login].index(login), "username": login}


class GitLab(GitHub):
    def route(self, request):
        user = USERS.get(request.headers.get("Authorization", "").removeprefix("Bearer "))
        if user is None:
            return 401, {}, {"message": "401 Unauthorized"}
        match request.method, *request.path.removeprefix("/api/v4/").split("/"):
            case "GET", "user":
                return 200, {}, person(user)
            case "GET", "projects", "77" | "acme%2Fweb%2Fsite":
                count = sum(issue["state"] == "open" for issue in self.issues.values())
                return 200, {}, {"id": 77, "path_with_namespace": NAME, "open_issues_count": count}
            case method, "projects", "77", "issues", number, *rest if int(number) in self.issues:
                return self.route_issue(request, self.issues[int(number)], [method, *rest], user)
            case method, "projects", "77", *rest:
                return self.route_project(request, [method, *rest], user)
        return 404, {}, {"message": "404 Not found"}

    def route_project(self, request, route, user):
        match route:
            case "GET", "issues":
                state = {"opened": ["open"], "all": ["open", "closed"]}[request.query["state"]]
                since, is_detailed = request.query.get("updated_after", ""), "with_labels_details" in request.query
                issues = [
                    each for each in self.issues.values() if each["state"] in state and each["updated_at"] >= since
                ]
                return self.page(request, [self.show(issue, is_detailed) for issue in reversed(issues)])
            case "POST", "issues":
                issue = self.open(request.json["title"], author=user, age=0)
                issue["body"] = self.obey(request.json["description"], issue)
                return 201, {}, self.show(issue)
            case "GET", "labels":
                return self.page(request, [{"id": self.label_id(name), "name": name} for name in self.labels])
            case "PUT", "labels", serial:
                self.rename_label(self.labels[int(serial) - 1], request.json["new_name"])
                return 200, {}, {}
            case "GET", "milestones":
                return self.page(request, self.milestones)
            case "POST", "milestones":
                return 201, {}, self.milestone(request.json["title"])
            case "PUT", "milestones", serial:
                self.rename_milestone(self.milestones[int(serial) - 301]["title"], request.json["title"])
                return 200, {}, {}
            case "GET", "members", "all":
                return self.page(request, [person(login) for login in ASSIGNABLE])
        return 404, {}, {"message": "404 Not found"}

    def route_issue(self, request, issue, route, user):
        match route:
            case ("GET",):
                return 200, {}, self.show(issue)
            case "GET", "notes":
                own = {"id": 1, "body": "changed the description", "system": True, "created_at": issue["created_at"]}
                return self.page(request, [own, *map(self.note, self.comments_on(issue["number"]))])
            case "POST", "notes":
                return 201, {}, self.note(self.comment(issue["number"], self.obey(request.json["body"], issue), user))
            case "PUT", "notes", serial:
                return 200, {}, self.note(self.change_comment(int(serial), self.obey(request.json["body"], issue)))
            case "DELETE", "notes", serial:
                self.change_comment(int(serial), None)
                return 204, {}, b""
            case "GET", "links":
                link = {"link_type": "is_blocked_by"}
                return (
                    200,
                    {},
                    [self.show(self.issues[n]) | link | {"issue_link_id": 40 + n} for n in issue["blockers"]],
                )
            case "POST", "links" if request.json["link_type"] == "is_blocked_by":
                issue["blockers"].append(request.json["target_issue_iid"])
            case "DELETE", "links", serial:
                issue["blockers"].remove(int(serial) - 40)
            case ("PUT",):
                if len(request.json.get("add_labels", "")) > 255:
                    return 400, {}, {"message": {"labels": ["is too long (maximum is 255 characters)"]}}
                self.put(issue, request.json)
            case _:
                return 404, {}, {"message": "404 Not found"}
        self.edit(issue["number"])
        return 200, {}, self.show(issue)

    def put(self, issue, values):
        for key, value in values.items():
            match key:
                case "title":
                    issue["title"] = value
                case "description":
                    issue["body"] = self.obey(value, issue)
                case "state_event":
                    issue["state"] = {"close": "closed", "reopen": "open"}[value]
                case "add_labels":
                    issue["labels"] = sorted({*issue["labels"], *value.split(",")})
                case "remove_labels":
                    issue["labels"] = sorted(set(issue["labels"]) - set(value.split(",")))
                case "assignee_ids":
                    issue["assignees"] = [ASSIGNABLE[serial - 1] for serial in value if serial]
                case "milestone_id":
                    issue["milestone"] = self.milestones[value - 301]["title"] if value else None

    def obey(self, text, issue):
        """Runs the quick action /close, and returns the rest of the text."""
        rest, count = re.subn(r"(?m)^/close$", "", text)
        issue |= {"state": "closed"} if count else {}
        return rest

    def note(self, comment):
        return comment | {"author": person(comment["user"]["login"]), "system": False}

    def show(self, issue, is_detailed=False):
        usual = super().show(issue)
        return {key: usual.get(key) for key in ["id", "title", "milestone", "updated_at", "confidential"]} | {
            "iid": issue["number"],
            "project_id": 77,
            "description": issue["body"],
            "state": "opened" if issue["state"] == "open" else "closed",
            "created_at": issue["created_at"].replace("Z", ".250Z"),
            "web_url": f"{self.url}/{NAME}/-/issues/{issue['number']}",
            "author": person(issue["author"]),
            "assignees": [person(login) for login in issue["assignees"]],
            "labels": usual["labels"] if is_detailed else issue["labels"],
            "user_notes_count": usual["comments"],
        }

    def page(self, request, items):
        number, size = int(request.query.get("page", 1)), min(int(request.query.get("per_page", 20)), self.page_size)
        target = re.sub(r"&page=\d+", "", request.target)
        link = {"Link": f'<{self.url}{target}&page={number + 1}>; rel="next"'} if number * size < len(items) else {}
        return 200, link, items[(number - 1) * size : number * size]
