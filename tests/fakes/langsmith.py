"""The part of LangSmith's API that its client uses for datasets and experiments."""

import json
from contextlib import contextmanager
from datetime import UTC, datetime
from email import message_from_bytes
from uuid import uuid4

from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route

from tests.fakes.loopback import serve

KEY = "test-key"
TENANT = str(uuid4())
INFO = {"version": "0.12.0", "instance_flags": {"dataset_examples_multipart_enabled": True}}


class FakeLangSmith:
    def __init__(self):
        self.datasets, self.examples, self.sessions = {}, {}, {}
        self.runs, self.feedback = {}, []
        self.requests = []  # (method, path, body)

    @contextmanager
    def running(self):
        route = Route("/{path:path}", self._handle, methods=["GET", "POST", "PATCH", "DELETE"])
        with serve(Starlette(routes=[route])) as self.url:
            yield self

    async def _handle(self, request):
        body, query = await request.body(), request.query_params
        self.requests.append((request.method, request.url.path, body))
        if request.url.path == "/info":
            return JSONResponse(INFO)
        if request.headers.get("x-api-key") != KEY:
            return JSONResponse({"detail": "Invalid token"}, 401)
        now = datetime.now(UTC).isoformat()
        match request.method, *request.url.path.strip("/").split("/"):
            case "GET", "datasets":
                reply = [dataset for dataset in self.datasets.values() if dataset["name"] == query["name"]]
            case "POST", "datasets":
                reply = json.loads(body) | {"id": str(uuid4()), "created_at": now}
                self.datasets[reply["id"]] = reply
            case "GET", "examples":
                rows = [row for row in self.examples.values() if row["dataset_id"] == query["dataset"]]
                reply = rows[int(query["offset"]) :][: min(int(query["limit"]), 100)]
            case "DELETE", "examples":
                reply = [self.examples.pop(id_)["id"] for id_ in query.getlist("example_ids")]
            case "POST", "v1", "platform", "datasets", dataset_id, "examples":
                ids = self._add_examples(dataset_id, _parts(request, body))
                reply = {"count": len(ids), "example_ids": ids, "as_of": now}
            case "GET", "sessions":
                reply = list(self.sessions.values())[: int(query["limit"])]
            case "POST", "sessions":
                reply = json.loads(body) | {"tenant_id": TENANT}
                self.sessions[reply["id"]] = reply
            case "GET", "sessions", id_:
                reply = self.sessions[id_]
            case "PATCH", "sessions", id_:
                reply = self.sessions[id_]
                reply |= {name: value for name, value in json.loads(body).items() if value is not None}
            case "POST", "runs", "multipart":
                reply = self._ingest(_parts(request, body))
            case "POST", "feedback":
                self.feedback.append(reply := json.loads(body))
            case _:
                return JSONResponse({"detail": "Not Found"}, 404)
        return JSONResponse(reply)

    def _add_examples(self, dataset_id, parts):
        for (id_, *field), value in parts:
            if field:
                self.examples[id_][field[0]] = value
            else:
                metadata = value.get("metadata", {}) | {"dataset_split": [value.get("split", "base")]}
                self.examples[id_] = {"id": id_, "dataset_id": dataset_id, "metadata": metadata}
                self.examples[id_]["created_at"] = value["created_at"]
        return [name[0] for name, _ in parts if len(name) == 1]

    def _ingest(self, parts):
        for (operation, id_, *field), value in parts:
            if operation == "feedback":
                self.feedback.append(value)
            else:
                self.runs.setdefault(id_, {}).update({field[0]: value} if field else value)
        return {}


def _parts(request, body):
    form = message_from_bytes(f"Content-Type: {request.headers['content-type']}\r\n\r\n".encode() + body)
    return [
        (part.get_param("name", header="content-disposition").split("."), json.loads(part.get_payload(decode=True)))
        for part in form.get_payload()
    ]
