"""The official MCP client calls every tool. It checks each result against the tool's output schema itself."""

import asyncio
import json

import jsonschema
import pytest
from mcp import Client, StdioServerParameters


@pytest.mark.parametrize("options", [{}, {"mode": "legacy"}])
def test_the_official_client_calls_every_tool(repo, prefix, options):
    async def session():
        server = StdioServerParameters(
            command=f"{prefix}/bin/transit", args=["-C", str(repo.path), "mcp"], env=repo.env, cwd="/"
        )
        async with Client(server, **options) as client:
            assert client.protocol_version == ("2025-11-25" if options else "2026-07-28")
            tools = {tool.name: tool for tool in (await client.list_tools()).tools}
            called = set()

            async def call(tool, /, **arguments):
                jsonschema.validate(arguments, tools[tool].input_schema)
                result = await client.call_tool(tool, arguments)
                assert not result.is_error, result.content
                jsonschema.validate(result.structured_content, tools[tool].output_schema)
                assert json.loads(result.content[0].text) == result.structured_content
                called.add(tool)
                return result.structured_content

            one = {"displayId": 1}
            project = await call("create_project", name="App", description="x")
            created = await call("create_task", projectId=project["projectId"], name="First", type="bug")
            assert (created["displayId"], created["branch"]) == (1, "main")
            assert (await call("next_task"))["task"] is None
            await call("update_task_status", task=one, status="ready-for-implementation")
            assert (await call("next_task", claim=True, actor="builder"))["task"]["assignee"] == "builder"
            await call("update_task", task=one, priority="high", assignee=None, labels=["x"])
            await call("update_metadata", task=one, metadata={"ci.run": "7"})
            await call("add_comment", task=one, text="findable")
            task = await call("get_task", task={"taskId": created["taskId"]})
            assert (task["priority"], task["assignee"], task["metadata"]["ci.run"]) == ("high", None, "7")

            repo.sh("transit add outside -p Web")
            first = await call("query_tasks", limit=1, sort="number")
            rest = await call("query_tasks", limit=1, sort="number", cursor=first["nextCursor"])
            assert (first["total"], rest["tasks"][0]["name"], rest["nextCursor"]) == (2, "outside", None)
            assert (await call("query_tasks", search="find", status=["in-progress"], label="x"))["total"] == 1
            assert len((await call("query_projects"))["projects"]) == 2
            assert [column["count"] for column in (await call("show_board"))["columns"]] == [1, 0, 0, 1, 0]
            await call("create_milestone", project="App", name="v1", dueDate="2030-01-01")
            await call("update_task", task=one, milestone="v1", addItems=["a"], tick=[1], rank="top")
            assert (await call("update_milestone", milestone="v1", name="v2"))["progress"] == {"done": 0, "total": 1}
            assert [milestone["name"] for milestone in (await call("query_milestones"))["milestones"]] == ["v2"]
            assert (await call("sync"))["pushedCommits"] == 11
            assert called == set(tools)

            failure = await client.call_tool("get_task", {"task": {"displayId": 9}})
            assert failure.is_error and "TASK_NOT_FOUND" in failure.content[0].text
            page = await client.read_resource(tools["show_board"].meta["ui"]["resourceUri"])
            assert page.contents[0].mime_type == "text/html;profile=mcp-app"

    asyncio.run(session())
