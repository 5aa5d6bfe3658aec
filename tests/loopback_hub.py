"""A small Hub on 127.0.0.1 that the real clients can push to and load from."""

import base64
import hashlib
import json
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

import yaml


@dataclass
class Repo:
    private: bool
    files: dict = field(default_factory=dict)

    @property
    def sha(self):
        digest = hashlib.sha1()
        for name, content in sorted(self.files.items()):
            digest.update(name.encode() + content)
        return digest.hexdigest()


class LoopbackHub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repos, self.blobs, self.plain_files = {}, {}, {}
        self.faults = {}  # A piece of a path, and the status to answer with, or "drop".
        threading.Thread(target=self.serve_forever, daemon=True).start()


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def answer(self, body=b"", status=200, **headers):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Length", len(body))
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def handle_any(self):
        hub, path = self.server, unquote(urlsplit(self.path).path)
        fault = next((fault for piece, fault in hub.faults.items() if piece in path), None)
        if fault == "drop":
            return self.connection.close()
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if fault:
            return self.answer({"error": "refused"}, fault)
        if path in hub.plain_files:
            return self.answer(hub.plain_files[path])
        if path == "/api/validate-yaml":
            errors = _card_errors(json.loads(self.body)["content"])
            return self.answer({"errors": errors}, 400 if errors else 200)
        if path == "/api/repos/create":
            return self.create(json.loads(self.body))
        if path.startswith("/blobs/"):
            hub.blobs[path.removeprefix("/blobs/")] = self.body
            return self.answer()
        match = re.match(
            r"/(?:api/)?(?:(dataset|model)s/)?([^/]+/[^/]+?)(?:\.git)?(?:/|$)(.*)", path
        )
        repo = match and hub.repos.get((match[1] or "model", match[2]))
        if not repo:
            return self.answer({}, 404, X_Error_Code="RepoNotFound")
        action, _, rest = match[3].partition("/")
        name = rest.partition("/")[2]
        handler = getattr(self, f"on_{action.replace('-', '_') or 'revision'}", None)
        if handler is None:
            return self.answer({}, 404, X_Error_Code="EntryNotFound")
        return handler(repo, name, match[2])

    do_GET = do_HEAD = do_POST = do_PUT = handle_any

    def create(self, request):
        kind, name = request.get("type") or "model", f"{request['organization']}/{request['name']}"
        exists = (kind, name) in self.server.repos
        private = request.get("private") or request.get("visibility") == "private"
        self.server.repos.setdefault((kind, name), Repo(private))
        url = f"{self.server.url}/{'datasets/' if kind == 'dataset' else ''}{name}"
        self.answer({"url": url}, 409 if exists else 200)

    def on_revision(self, repo, _, repo_id):
        siblings = [{"rfilename": name} for name in repo.files]
        self.answer({"id": repo_id, "sha": repo.sha, "private": repo.private, "siblings": siblings})

    def on_settings(self, repo, *_):
        request = json.loads(self.body)
        repo.private = request.get("private") or request.get("visibility") == "private"
        self.answer({})

    def on_preupload(self, repo, *_):
        binary = (".parquet", ".safetensors")
        files = [
            {
                "path": file["path"],
                "uploadMode": "lfs" if file["path"].endswith(binary) else "regular",
                "shouldIgnore": False,
            }
            for file in json.loads(self.body)["files"]
        ]
        self.answer({"files": files})

    def on_info(self, repo, *_):
        objects = [
            {**each, "actions": {"upload": {"href": f"{self.server.url}/blobs/{each['oid']}"}}}
            for each in json.loads(self.body)["objects"]
        ]
        self.answer({"transfer": "basic", "objects": objects})

    def on_commit(self, repo, _, repo_id):
        for line in map(json.loads, self.body.splitlines()):
            value = line["value"]
            if line["key"] == "file":
                repo.files[value["path"]] = base64.b64decode(value["content"])
            elif line["key"] == "lfsFile":
                repo.files[value["path"]] = self.server.blobs[value["oid"]]
            elif line["key"] == "deletedFile":
                del repo.files[value["path"]]
        url = f"{self.server.url}/{repo_id}/commit/{repo.sha}"
        self.answer({"commitUrl": url, "commitOid": repo.sha})

    def on_tree(self, repo, folder, _):
        prefix = folder and folder + "/"
        recursive = parse_qs(urlsplit(self.path).query).get("recursive", [""])[0].lower() == "true"
        entries = [
            entry
            for entry in _entries(repo)
            if entry["path"].startswith(prefix)
            and (recursive or "/" not in entry["path"].removeprefix(prefix))
        ]
        if folder and not entries:
            return self.answer({}, 404, X_Error_Code="EntryNotFound")
        self.answer(entries)

    def on_paths_info(self, repo, *_):
        paths = parse_qs(self.body.decode()).get("paths", [])
        self.answer([entry for entry in _entries(repo) if entry["path"] in paths])

    def on_resolve(self, repo, name, _):
        if name not in repo.files:
            return self.answer({}, 404, X_Error_Code="EntryNotFound", X_Repo_Commit=repo.sha)
        content, status = repo.files[name], 200
        etag = f'"{hashlib.sha1(content).hexdigest()}"'
        if span := re.match(r"bytes=(\d+)-(\d*)", self.headers.get("Range", "")):
            content, status = content[int(span[1]) : int(span[2] or len(content)) + 1], 206
        self.answer(content, status, ETag=etag, X_Repo_Commit=repo.sha)


def _card_errors(card):
    metadata = yaml.safe_load(card.split("---\n")[1]) if card.startswith("---\n") else {}
    results = (result for model in metadata.get("model-index", ()) for result in model["results"])
    return [
        {"message": f'"dataset.type" with value "{kind}" fails to match the required pattern'}
        for kind in (result["dataset"]["type"] for result in results)
        if not re.fullmatch(r"(?:[\w-]+/)?[\w.-]+", kind, re.ASCII)
    ]


def _entries(repo):
    folders = {name.rpartition("/")[0] for name in repo.files} - {""}
    return [{"type": "directory", "path": name, "oid": "0"} for name in folders] + [
        {
            "type": "file",
            "path": name,
            "size": len(content),
            "oid": hashlib.sha1(content).hexdigest(),
        }
        for name, content in repo.files.items()
    ]
