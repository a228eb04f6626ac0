"""An OpenAI-compatible Chat Completions endpoint that plays a script."""

import asyncio
import json
from contextlib import contextmanager

from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route

from tests.fakes.loopback import serve


def calls(*tools):
    """A reply that calls tools, each given as (name, arguments)."""
    return {
        "content": None,
        "tool_calls": [
            {
                "id": f"call_{n}",
                "type": "function",
                "function": {"name": name, "arguments": json.dumps(arguments)},
            }
            for n, (name, arguments) in enumerate(tools)
        ],
    }


class FakeOpenAI:
    """`script` holds the agent's replies: text, `calls(...)`, an HTTP status, or seconds (a float) to hang.

    The last one repeats. `decision` is the same for the decider, with a dict for its answers.
    """

    def __init__(self):
        self.script = ["Sorry, I don't know."]
        self.decision = {}
        self.requests = []

    @contextmanager
    def running(self):
        app = Starlette(routes=[Route("/v1/chat/completions", self._complete, methods=["POST"])])
        with serve(app) as url:
            self.settings = {"openai_base_url": f"{url}/v1", "openai_api_key": "sk-test"}
            yield self

    async def _complete(self, request):
        body = await request.json()
        self.requests.append(body)
        if "response_format" in body:
            reply = self.decision
            if isinstance(reply, dict):
                asked = body["response_format"]["json_schema"]["schema"]["properties"]
                reply = json.dumps({name: reply.get(name) for name in asked})
        else:
            reply = self.script.pop(0) if len(self.script) > 1 else self.script[0]
        if isinstance(reply, float):
            await asyncio.sleep(reply)
            reply = 504
        if isinstance(reply, int):
            return JSONResponse({"error": {"message": "scripted", "type": "server_error"}}, reply)
        message = {"role": "assistant", **({"content": reply} if isinstance(reply, str) else reply)}
        choice = {
            "index": 0,
            "message": message,
            "finish_reason": "tool_calls" if "tool_calls" in message else "stop",
        }
        usage = {"prompt_tokens": 1000, "completion_tokens": 100, "total_tokens": 1100}
        completion = {"id": "chatcmpl-1", "object": "chat.completion", "created": 0, "model": body["model"]}
        return JSONResponse({**completion, "choices": [choice], "usage": usage})
