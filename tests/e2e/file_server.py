"""Serves files over HTTP on loopback, well or badly."""

import http.server
import threading


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        start = int(self.headers.get("Range", "bytes=0-").removeprefix("bytes=").rstrip("-"))
        server.requests.append((self.path, start))
        if self.path.startswith("/moved/"):
            return self.answer(302, b"", {"Location": self.path.removeprefix("/moved")})
        content = server.files.get(self.path[1:])
        if content is None:
            return self.answer(404, b"")
        if not (start and server.resumes):
            kind = "text/html" if self.path.endswith("/") else "application/octet-stream"
            return self.answer(200, content, {"Content-Type": kind})
        if start >= len(content):
            return self.answer(416, b"")
        part = f"bytes {start}-{len(content) - 1}/{len(content)}"
        self.answer(206, content[start:], {"Content-Range": part})

    def answer(self, code, body, headers=None):
        self.send_response(code)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body[: self.server.breaks_after])

    def log_message(self, *_):
        pass


class FileServer(http.server.ThreadingHTTPServer):
    """Lives as long as `lab`, whose programs reach it without a proxy."""

    def __init__(self, lab, files):
        super().__init__(("127.0.0.1", 0), Handler)
        self.files = files
        self.requests = []
        self.resumes = True
        self.breaks_after = None
        self.address = f"http://127.0.0.1:{self.server_port}"
        lab.environment |= {"no_proxy": "127.0.0.1", "CURL_HOME": str(lab.root)}
        lab.write(".curlrc", "")
        threading.Thread(target=self.serve_forever, args=(0.01,)).start()
        lab.callback(self.server_close)
        lab.callback(self.shutdown)
