"""Calls every MCP tool, through any version of the official client. As a script, it uses the interface of `mcp` 1."""

import asyncio
import json
import os
import subprocess
import sys

import jsonschema


def as_sent(model):
    """The versions of the client name their attributes differently, and agree on the JSON."""
    return model.model_dump(mode="json", by_alias=True)


async def tour(client, folder, env):
    """The store in `folder` has the project Web and a remote. `env` finds `transit`."""
    tools = {tool["name"]: tool for tool in as_sent(await client.list_tools())["tools"]}
    assert len(tools) == 25
    called = set()

    async def call(tool, /, **arguments):
        jsonschema.validate(arguments, tools[tool]["inputSchema"])
        assert set(arguments) <= set(tools[tool]["inputSchema"]["properties"])
        result = as_sent(await client.call_tool(tool, arguments))
        assert not result["isError"], result["content"]
        jsonschema.validate(result["structuredContent"], tools[tool]["outputSchema"])
        assert json.loads(result["content"][0]["text"]) == result["structuredContent"]
        called.add(tool)
        return result["structuredContent"]

    async def refusal(tool, /, **arguments):
        result = as_sent(await client.call_tool(tool, arguments))
        assert result["isError"]
        return json.loads(result["content"][0]["text"])["error"]

    project = await call("create_project", name="App", description="x")
    created = await call("create_task", project=project["name"], name="First", type="bug")
    assert (created["displayId"], created["branch"]) == (1, "main")
    assert await refusal("get_task", task={"displayId": 9}) == "TASK_NOT_FOUND"

    assert (await call("next_task"))["task"] is None
    await call("update_task_status", task="T-1", status="ready-for-implementation", comment="Go ahead")
    taken = (await call("next_task", claim=True, actor="builder", lease="30m"))["task"]
    assert (taken["assignee"], taken["confirmed"]) == ("builder", True)
    assert await refusal("claim_task", task=1, actor="other") == "TASK_CLAIMED"
    (claim,) = (await call("query_claims"))["claims"]
    assert (claim["displayId"], claim["holder"], claim["expires"]) == (1, "builder", taken["claim"]["expires"])
    assert [(own["displayId"], own["note"]) for own in (await call("prime", actor="builder"))["claims"]] == [
        (1, "Go ahead")
    ]
    (renewed,) = (await call("renew_claim", actor="builder", lease="2h"))["claims"]
    assert renewed["expires"] > claim["expires"]
    assert (await call("release_task", task=1))["status"] == "ready-for-implementation"
    assert await call("claim_task", task=1, actor="other", fields=["assignee"]) == {"assignee": "other"}

    await call("update_task", task=1, priority="high", assignee="", labels=["x"])
    await call("update_metadata", task=1, metadata={"ci.run": "7"})
    await call("add_comment", task=1, text="findable")
    task = await call("get_task", task=created["taskId"])
    assert (task["priority"], task["assignee"], task["metadata"]["ci.run"]) == ("high", None, "7")

    await asyncio.to_thread(subprocess.run, ["transit", "add", "outside", "-p", "Web"], cwd=folder, env=env, check=True)
    first = await call("query_tasks", limit=1, sort="number")
    rest = await call("query_tasks", limit=1, sort="number", cursor=first["nextCursor"])
    assert (first["total"], rest["tasks"][0]["name"], rest["nextCursor"]) == (2, "outside", None)
    assert (await call("query_tasks", search="find", status=["in-progress"], label="x"))["total"] == 1
    assert len((await call("query_projects"))["projects"]) == 2
    assert [column["count"] for column in (await call("show_board"))["columns"]] == [1, 0, 0, 1, 0]

    await call("create_milestone", project="App", name="v1", dueDate="2030-01-01")
    await call("update_task", task=1, milestone="v1", addItems=["a"], tick=[1])
    # To keep the schemas short, they leave out some forms that are still taken.
    assert not as_sent(await client.call_tool("update_task", {"task": {"displayId": 1}, "rank": "top"}))["isError"]
    assert (await call("update_milestone", milestone="v1", name="v2"))["progress"] == {"done": 0, "total": 1}
    assert [milestone["name"] for milestone in (await call("query_milestones"))["milestones"]] == ["v2"]

    plan = [
        {"intent": "create_task", "ref": "a", "input": {"name": "Design", "type": "research", "project": "App"}},
        {"intent": "create_task", "input": {"name": "Build", "type": "feature", "project": "App", "blockedBy": ["$a"]}},
    ]
    design, build = (await call("batch", items=plan))["results"]
    assert (await call("get_task", task=build["displayId"], fields=["blockedBy"])) == {"blockedBy": [design["taskId"]]}

    assert (await call("sync"))["pushedCommits"] == 15

    await call("ask", task=2, question="Which?")
    await call("answer", task=2, text="This one")
    assert [each["text"] for each in (await call("get_task", task=2))["comments"]] == ["Which?", "This one"]
    script = "echo broken > log.txt && transit attach 1 log.txt && git add log.txt && git commit -qm 'Log T-1'"
    await asyncio.to_thread(subprocess.run, ["sh", "-c", script], cwd=folder, env=env, check=True, capture_output=True)
    assert [task["displayId"] for task in (await call("why", path="log.txt"))["tasks"]] == [1]
    attachment = as_sent(await client.call_tool("get_attachment", {"task": 1, "name": "log.txt"}))
    assert not attachment["isError"] and "broken" in json.dumps(attachment["content"])
    called.add("get_attachment")
    assert called == set(tools)

    page = as_sent(await client.read_resource(tools["show_board"]["_meta"]["ui"]["resourceUri"]))
    assert page["contents"][0]["mimeType"] == "text/html;profile=mcp-app"


async def main(folder):
    from mcp import ClientSession, StdioServerParameters
    from mcp.client.stdio import stdio_client

    env = dict(os.environ)
    server = StdioServerParameters(command="transit", args=["-C", folder, "mcp"], env=env, cwd="/")
    async with stdio_client(server) as streams, ClientSession(*streams) as client:
        print((await client.initialize()).protocolVersion, flush=True)
        await tour(client, folder, env)


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
