"""One data set behind the hub's own routes, with its large files on a second server."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

REPO = "acme/speech"
PAGE = 3


class Hub:
    def __init__(self):
        self.commits, self.refs = {}, {}
        self.token, self.serves_ranges = None, True
        # The bytes sent of each file, and whether the second server ever saw a token.
        self.sent, self.storage_saw_token = {}, False
        self._servers = [ThreadingHTTPServer(("127.0.0.1", 0), Handler) for _ in range(2)]
        self.url, self.storage_url = (f"http://127.0.0.1:{it.server_port}" for it in self._servers)
        for server in self._servers:
            server.hub = self
            threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()

    def commit(self, files, ref="main"):
        commit = hashlib.sha1(str(len(self.commits)).encode()).hexdigest()
        self.commits[commit], self.refs[ref] = files, commit
        return commit

    def close(self):
        for server in self._servers:
            server.shutdown()
            server.server_close()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        hub, url = self.server.hub, urlsplit(self.path)
        names = [unquote(name) for name in url.path.split("/")[1:]]
        if names[0] == "storage":
            hub.storage_saw_token |= "Authorization" in self.headers
            return self.file(names[1], "/".join(names[2:]))
        is_api = names[0] == "api"
        _, owner, name, route, revision, *path = names[is_api:]
        commit = hub.refs.get(revision, revision)
        if f"{owner}/{name}" != REPO:
            return self.answer(401, {"X-Error-Code": "RepoNotFound"})
        if commit not in hub.commits:
            return self.answer(404, {"X-Error-Code": "RevisionNotFound"})
        if route == "resolve":
            return self.resolve(commit, "/".join(path))
        files = hub.commits[commit]
        if route == "revision":
            siblings = [{"rfilename": file} for file in files]
            return self.json({"id": REPO, "sha": commit, "siblings": siblings})
        start = int(parse_qs(url.query).get("cursor", [0])[0])
        entries = [
            {"type": "file", "path": file, "size": len(data), "oid": hashlib.sha1(data).hexdigest()}
            for file, data in files.items()
        ]
        link = f'<{hub.url}{url.path}?recursive=true&cursor={start + PAGE}>; rel="next"'
        self.json(entries[start:][:PAGE], {"Link": link} if start + PAGE < len(entries) else {})

    do_HEAD = do_GET

    def resolve(self, commit, file):
        hub, headers = self.server.hub, {"X-Repo-Commit": commit}
        data = hub.commits[commit].get(file)
        is_allowed = hub.token is None or self.headers["Authorization"] == f"Bearer {hub.token}"
        if not is_allowed and file != "README.md":
            return self.answer(401, {"X-Error-Code": "GatedRepo"})
        if data is None:
            return self.answer(404, headers | {"X-Error-Code": "EntryNotFound"})
        if file.endswith((".md", ".csv", ".tsv")):
            return self.file(commit, file, headers)
        headers["X-Linked-Etag"] = f'"{hashlib.sha256(data).hexdigest()}"'
        headers["X-Linked-Size"] = len(data)
        self.answer(302, headers | {"Location": f"{hub.storage_url}/storage/{commit}/{file}"})

    def file(self, commit, file, headers=()):
        hub, status = self.server.hub, 200
        data = hub.commits[commit][file]
        headers = {"ETag": f'"{hashlib.sha1(data).hexdigest()}"', **dict(headers)}
        if "Range" in self.headers and hub.serves_ranges:
            first, last = self.headers["Range"].removeprefix("bytes=").split("-")
            first, last = int(first), int(last or len(data) - 1)
            headers["Content-Range"] = f"bytes {first}-{last}/{len(data)}"
            status, data = 206, data[first : last + 1]
        if self.command == "GET":
            hub.sent[file] = hub.sent.get(file, 0) + len(data)
        self.answer(status, headers, data)

    def json(self, value, headers=()):
        headers = {"Content-Type": "application/json", **dict(headers)}
        self.answer(200, headers, json.dumps(value).encode())

    def answer(self, status, headers, body=b""):
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(body)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def log_message(self, *_):
        pass
