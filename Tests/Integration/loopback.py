"""Small HTTP servers on loopback, which note every request."""

import http.client
import json
import threading
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Request:
    method: str
    target: str
    headers: Message
    body: bytes

    @property
    def path(self):
        return urlsplit(self.target).path

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.target).query))

    @property
    def json(self):
        return json.loads(self.body or "null")


class Server:
    """Answers with `answer`, which gives a status, headers and a body, or None to hang up.

    A test can set `intercept` to a function of the request and of a function that gives the usual answer.
    """

    def __init__(self):
        self.requests = []
        self.intercept = lambda request, proceed: proceed()
        server = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True

            def serve(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                request = Request(self.command, self.path, self.headers, body)
                server.requests.append(request)
                reply = server.intercept(request, lambda: server.answer(request))
                if reply is None:
                    self.close_connection = True
                    return
                status, headers, content = reply
                if not isinstance(content, bytes):
                    content = json.dumps(content).encode()
                self.send_response(status)
                for name, value in (headers | {"Content-Length": len(content)}).items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(content)

            do_GET = do_POST = do_PATCH = do_PUT = do_DELETE = serve

            def log_message(self, *arguments):
                pass

        self.http = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.http.server_port}"
        threading.Thread(target=self.http.serve_forever, args=(0.02,), daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.http.shutdown()
        self.http.server_close()

    @property
    def writes(self):
        return [request for request in self.requests if request.method != "GET"]

    def answer(self, request):
        return 404, {}, {"message": "Not Found"}


class Relay(Server):
    """Passes requests on to another port of loopback."""

    def __init__(self, port):
        self.port = port
        super().__init__()

    def answer(self, request):
        connection = http.client.HTTPConnection("127.0.0.1", self.port)
        headers = {name: request.headers[name] for name in ["Authorization", "Content-Type"] if name in request.headers}
        try:
            connection.request(request.method, request.target, request.body, headers)
            response = connection.getresponse()
            kept = {name: value for name, value in response.getheaders() if name in ["Link", "X-Total-Count"]}
            return response.status, kept, response.read()
        finally:
            connection.close()
