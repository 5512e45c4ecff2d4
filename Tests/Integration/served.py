"""A running `transit serve`, and plain HTTP requests to it."""

import http.client
import json
import socket
import subprocess
from urllib.parse import parse_qs, urlsplit


class Served:
    def __init__(self, clone, *options, port=0):
        command = ["transit", "serve", "--port", str(port), "--json", *options]
        self.process = subprocess.Popen(command, cwd=clone.path, env=clone.env, stdout=subprocess.PIPE, text=True)
        self.url = json.loads(self.process.stdout.readline())["url"]
        self.port = port or urlsplit(self.url).port
        # A team's server has no token of its own.
        (self.token,) = parse_qs(urlsplit(self.url).query).get("token", [""])

    def request(self, method, path, body=None, **headers):
        """Sends the token, unless the header Authorization is given as None."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=20)
        given = {"Authorization": f"Bearer {self.token}"} | headers
        connection.request(method, path, body, {name: value for name, value in given.items() if value is not None})
        return connection.getresponse()

    def intent(self, name, data, **headers):
        response = self.request("POST", f"/api/intent/{name}", json.dumps(data), **headers)
        return response.status, json.load(response)

    def connect(self, sending):
        connection = socket.create_connection(("127.0.0.1", self.port), timeout=20)
        connection.sendall(sending.encode())
        return connection
