"""A debuginfod server on the loopback interface, which notes what it is asked and can stall."""

import contextlib
import http.server
import os
import threading

from support.recorded import build_id


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        content = self.server.files.get(self.path)
        if content is None:
            return self.send_error(404)
        self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        with contextlib.suppress(ConnectionError):
            self.wfile.write(content[:len(content) // 2])
            self.server.may_finish.wait()
            self.wfile.write(content[len(content) // 2:])

    def log_message(self, *arguments):
        pass


class Server(http.server.ThreadingHTTPServer):
    def __init__(self, cache):
        super().__init__(("127.0.0.1", 0), Handler)
        self.files, self.requests, self.may_finish = {}, [], threading.Event()
        self.may_finish.set()
        self.settings = {"DEBUGINFOD_URLS": f"http://127.0.0.1:{self.server_port}", "no_proxy": "127.0.0.1",
                         "DEBUGINFOD_CACHE_PATH": str(cache)}
        self.environment = {**os.environ, **self.settings}
        threading.Thread(target=self.serve_forever, args=[0.01]).start()

    def offer(self, kind, path, under=None):
        self.files[f"/buildid/{build_id(under or path)}/{kind}"] = path.read_bytes()

    def __exit__(self, *arguments):
        self.may_finish.set()
        self.shutdown()
        super().__exit__(*arguments)
