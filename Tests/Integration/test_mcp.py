"""The official MCP client calls every tool, in its current version and in one from 2025."""

import asyncio

import pytest
from conftest import ROOT
from mcp import Client, StdioServerParameters
from mcp_tour import tour


@pytest.mark.parametrize("options", [{}, {"mode": "legacy"}])
def test_the_official_client_calls_every_tool(repo, prefix, options):
    async def session():
        server = StdioServerParameters(
            command=f"{prefix}/bin/transit", args=["-C", str(repo.path), "mcp"], env=repo.env, cwd="/"
        )
        async with Client(server, **options) as client:
            assert client.protocol_version == ("2025-11-25" if options else "2026-07-28")
            await tour(client, repo.path, repo.env)

    asyncio.run(session())


def test_an_old_official_client_calls_every_tool(repo):
    output = repo.sh(f"{ROOT}/.build/venv-old-mcp/bin/python {ROOT}/Tests/Integration/mcp_tour.py {repo.path}")
    assert output.splitlines()[0] == "2025-03-26"
