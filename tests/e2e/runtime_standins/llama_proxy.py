"""llama_proxy.py FAULT SERVER ARGUMENTS...: the real llama-server, behind a proxy with a fault."""

import http.client
import http.server
import json
import socket
import socketserver
import subprocess
import sys

FAULT, *command = sys.argv[1:]
at = command.index("--host") + 1
ADDRESS, command[at] = command[at], "real.sock"


class Real(http.client.HTTPConnection):
    def connect(self):
        self.sock = socket.socket(socket.AF_UNIX)
        self.sock.connect("real.sock")


class Handler(http.server.BaseHTTPRequestHandler):
    def forward(self, body):
        connection = Real("localhost")
        headers = {"Authorization": self.headers["Authorization"]}
        connection.request(self.command, self.path, body and json.dumps(body), headers)
        return connection.getresponse()

    def reply(self, response):
        self.send_response_only(response.status)
        self.end_headers()
        for line in response:
            self.wfile.write(line)

    def do_GET(self):
        self.reply(self.forward(None))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if FAULT == "stops-early":
            body["n_predict"] = min(body["n_predict"], 5)
        elif FAULT == "caches" and body["stream"]:
            # As if an earlier round had left it there.
            self.forward(body | {"n_predict": 1}).read()
            body["cache_prompt"] = True
        self.reply(self.forward(body))


subprocess.Popen(command)
socketserver.UnixStreamServer(ADDRESS, Handler).serve_forever()
