"""A loopback server that speaks the Messages API, and refuses what the service is said to refuse.

A reply is a function that is given the request's handler. `Server.replies` are used in order, and
the last one for ever. To script the coach:

    with standing_in(monkeypatch) as server:  # turns the model on, and takes the service's place
        server.replies = [call("read", name="…", arguments={}), publish("Squat today."), judge()]

or, whatever the number of turns, `server.replies = [by_role(agent=hang, pipeline=publish("…"))]`.
A request that the service would refuse fails the test when the block ends.
"""

import base64
import io
import itertools
import json
import re
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pymupdf
from PIL import Image

KEY = "sk-test-invented"
MODELS = ("claude-sonnet-5-6", "claude-haiku-5-5")

_FIELDS = {
    *("model", "max_tokens", "messages", "system", "stream", "output_config", "cache_control"),
    *("metadata", "stop_sequences", "thinking", "tools", "tool_choice"),
}
_UNSUPPORTED = {"minimum", "maximum", "multipleOf", "minLength", "maxLength", "maxItems"}
_ERROR_TYPES = {
    400: "invalid_request_error",
    401: "authentication_error",
    402: "billing_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    529: "overloaded_error",
}


@dataclass
class Request:
    headers: dict
    body: dict

    @property
    def blocks(self):
        return self.body["messages"][0]["content"]

    def file(self, index=0):
        return base64.b64decode(self.blocks[index]["source"]["data"])

    @property
    def tools(self):
        return [tool["name"] for tool in self.body.get("tools", ())]

    @property
    def results(self):
        """What the tools of the turn before gave back."""
        return [b for b in self.body["messages"][-1]["content"] if b["type"] == "tool_result"]

    @property
    def role(self):
        if "format" in self.body.get("output_config", {}) or "JSON object" in self.body["system"]:
            return "verifier"
        return "agent" if "publish" in self.tools else "executor" if self.tools else "pipeline"


def answer(content, stop_reason="end_turn", *, then=None, usage=None):
    """`then` is a reply that takes over after the text, in place of the stream's proper end."""
    text = content if isinstance(content, str) else json.dumps(content)
    return _message([(None, text)], stop_reason, then, usage)


def call(tool, /, **arguments):
    return calls((tool, arguments))


def calls(*uses, stop_reason="tool_use", then=None, usage=None):
    """Each use is a tool's name and its arguments; text is sent as it is, JSON or not."""
    blocks = [(name, each if isinstance(each, str) else json.dumps(each)) for name, each in uses]
    return _message(blocks, stop_reason, then, usage)


def delegate(executor, tool, /, **arguments):
    return call("delegate", executor=executor, tool=tool, arguments=arguments)


def publish(text):
    """By the tool where it is offered, and else as plain text."""
    return lambda handler: (
        call("publish", text=text) if "publish" in handler.asked.tools else answer(text)
    )(handler)


def judge(*judgements):
    """The second pass. Each is (the sentence's number, verdict, reason, read's id)."""
    names = "sentence", "verdict", "reason", "read"
    return answer({"judgements": [dict(zip(names, each, strict=False)) for each in judgements]})


def by_role(**replies):
    """For `agent`, `pipeline`, `executor` and `verifier`: a reply, or a list like `replies`."""
    queues = {role: [*e] if isinstance(e, list) else [e] for role, e in replies.items()}
    queues.setdefault("verifier", [judge()])

    def reply(handler):
        queue = queues.get(handler.asked.role, [error(400, "the test set no reply for this role")])
        return (queue.pop(0) if queue[1:] else queue[0])(handler)

    return reply


def _message(blocks, stop_reason, then, usage):
    """`usage=False` reports none."""

    def reply(handler):
        number = next(handler.server.numbers)
        handler.begin(200, "text/event-stream")
        message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "content": []}
        tokens = {"input_tokens": 1000, "output_tokens": 1, **(usage or {})}
        begun, ended = ({"usage": tokens}, {"usage": {"output_tokens": 200}})
        if usage is False:
            begun, ended = {}, {}
        handler.event("message_start", message={**message, "model": MODELS[0], **begun})
        thinking = {"type": "thinking", "thinking": "{not the answer}", "signature": f"s{number}"}
        empty = {**thinking, "thinking": "", "signature": ""}
        handler.event("content_block_start", index=0, content_block=empty)
        handler.delta(0, "thinking_delta", thinking=thinking["thinking"])
        handler.delta(0, "signature_delta", signature=thinking["signature"])
        content = [thinking]
        for index, (tool, text) in enumerate(blocks, 1):
            handler.event("content_block_stop", index=index - 1)
            content += _stream_block(handler, index, f"toolu_{number}_{index}", tool, text)
        if then:
            return then(handler)
        handler.server.signed[thinking["signature"]] = (handler.asked.body, content)
        handler.event("content_block_stop", index=len(blocks))
        end = {"stop_reason": stop_reason, "stop_sequence": None}
        handler.event("message_delta", delta=end, **ended)
        return handler.event("message_stop")

    return reply


def _stream_block(handler, index, use_id, tool, text):
    """Gives the block as it must come back, if it must."""
    block = {"type": "text", "text": ""}
    if tool:
        block = {"type": "tool_use", "id": use_id, "name": tool, "input": {}}
    handler.event("content_block_start", index=index, content_block=block)
    for part in (text[:9], text[9:]):
        if tool:
            handler.delta(index, "input_json_delta", partial_json=part)
        else:
            handler.delta(index, "text_delta", text=part)
    if not tool:
        return [{**block, "text": text}] if text.strip() else []
    with suppress(ValueError):
        if isinstance(given := json.loads(text), dict) and "NaN" not in text:
            return [{**block, "input": given}]
    return [block]


def error(status, message="refused", **headers):
    body = {"type": _ERROR_TYPES.get(status, "api_error"), "message": message}
    return raw(json.dumps({"type": "error", "error": body}), status=status, **headers)


def raw(text, *, status=200, kind="application/json", **headers):
    def reply(handler):
        handler.begin(status, kind, **headers)
        handler.chunk(text)

    return reply


def stream_error(status):
    return lambda handler: handler.event("error", error={"type": _ERROR_TYPES[status]})


def end_early(handler):
    """The body ends properly, and the message does not."""


def hang_up(handler):
    raise ConnectionAbortedError


def hang(handler):
    handler.server.closing.wait()


def ping_for_ever(handler):
    while not handler.server.closing.wait(0.02):
        handler.event("ping")


def drip_for_ever(handler):
    """For `then`, after text."""
    while not handler.server.closing.wait(0.02):
        handler.delta(1, "text_delta", text="and ")


def drip_headers(handler):
    handler.wfile.write(b"HTTP/1.1 200 OK\r\nx-slow: ")
    while not handler.server.closing.wait(0.02):
        handler.wfile.write(b"x")


class Server(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.replies = [error(500, "the test set no reply")]
        self.requests, self.refusals, self.connections = [], [], 0
        self.numbers, self.signed = itertools.count(1), {}  # by signature: request and answer
        self.is_local = False  # a local model's server: any key, any model name
        self.closing, self.lock = threading.Event(), threading.Lock()

    def verify_request(self, request, client_address):
        self.connections += 1
        return True


@contextmanager
def serving():
    with Server() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()


@contextmanager
def standing_in(monkeypatch):
    """In the place of the service's own address, so that no test can reach that."""
    from vita_pipeline.llm import client, endpoint

    with serving() as server:
        monkeypatch.setattr(endpoint, "_ANTHROPIC", server.url)
        monkeypatch.setattr(client, "_RETRY_SECONDS", (0.001, 0.001))
        monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
        monkeypatch.setenv("VITA_MODEL__ENABLED", "true")
        yield server
        assert [each for each in server.refusals if each[0] == 400] == []


def logged_usage(home):
    lines = (home.meta / "model-usage.jsonl").read_text().splitlines()
    return [json.loads(line) for line in lines]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        server, self.has_begun, self.close_connection = self.server, False, True
        content = self.rfile.read(int(self.headers["content-length"]))
        headers = {name.lower(): value for name, value in self.headers.items()}
        self.asked = Request(headers, json.loads(content))
        refusal = self._refusal(len(content))
        with server.lock:
            server.requests.append(self.asked)
            if refusal:
                server.refusals.append(refusal)
                reply = error(*refusal)
            else:
                reply = server.replies.pop(0) if server.replies[1:] else server.replies[0]
        with suppress(ConnectionError):
            reply(self)
            if self.has_begun:
                self.chunk("")

    def begin(self, status, kind, **headers):
        self.has_begun = True
        self.send_response(status)
        for name, value in {
            "content_type": kind,
            "transfer_encoding": "chunked",
            **headers,
        }.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()

    def chunk(self, text):
        self.wfile.write(b"%x\r\n%s\r\n" % (len(text.encode()), text.encode()))

    def event(self, kind, **fields):
        self.chunk(f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n")

    def delta(self, index, kind, **fields):
        self.event("content_block_delta", index=index, delta={"type": kind, **fields})

    def log_message(self, *_):
        pass

    def _refusal(self, size):
        headers, body = self.asked.headers, self.asked.body
        if self.path != "/v1/messages":
            return 404, "no such path"
        if not self.server.is_local:
            if headers.get("authorization") != f"Bearer {KEY}":
                return 401, f"invalid key {headers.get('authorization')}"
            if body.get("model") not in MODELS:
                return 404, "no such model"
        if "anthropic-version" not in headers:
            return 400, "no version"
        if size > 32_000_000:
            return 413, "too large"
        faults = itertools.chain(_faults(body), _history_faults(body, self.server.signed))
        return next(((400, fault) for fault in faults), None)


def _faults(body):
    yield from (f"unknown field {name}" for name in body.keys() - _FIELDS)
    if not 0 < body.get("max_tokens", 0) <= 128_000:
        yield "max_tokens"
    if body.get("tool_choice", {}).get("type") in ("any", "tool"):
        yield "forced tool_choice"
    if body.get("thinking", {}).get("type") in ("enabled", "disabled"):
        yield "thinking"
    if not body.get("messages") or body["messages"][-1]["role"] != "user":
        yield "prefill"
    for message in body.get("messages", ()):
        for block in message["content"] if isinstance(message["content"], list) else ():
            yield from _block_faults(block)
    yield from _tool_faults(body.get("tools", ()))
    if json.dumps(body).count('"cache_control":') > 4:
        yield "too many cache marks"
    if schema := body.get("output_config", {}).get("format", {}).get("schema"):
        yield from _schema_faults(schema)


def _tool_faults(tools):
    names = [tool.get("name", "") for tool in tools]
    if len(set(names)) < len(names) or not all(re.fullmatch(r"[\w-]{1,64}", n) for n in names):
        yield "a tool's name"
    for schema in (tool.get("input_schema", {}) for tool in tools):
        if schema.get("type") != "object" or schema.keys() & {"anyOf", "oneOf", "allOf"}:
            yield "a tool's schema"


def _history_faults(body, signed):
    """An assistant's turn must be one of ours, whole, after all that it first came after."""
    messages, waiting = body["messages"], []
    for place, message in enumerate(messages):
        content = message["content"] if isinstance(message["content"], list) else []
        if not message["content"] or message["role"] != ("user", "assistant")[place % 2]:
            yield "an empty message, or one out of turn"
        answered = [block["tool_use_id"] for block in content if block["type"] == "tool_result"]
        leading = {block["type"] for block in content[: len(answered)]}
        if sorted(answered) != sorted(waiting) or leading - {"tool_result"}:
            yield "unmatched tool_use and tool_result"
        waiting = [block["id"] for block in content if block["type"] == "tool_use"]
        if message["role"] == "assistant":
            asked, given = signed.get((content and content[0].get("signature")) or "", ({}, None))
            if content != given or messages[:place] != asked["messages"]:
                yield "edited history"
            if any(body.get(name) != asked.get(name) for name in ("system", "tools")):
                yield "changed system or tools"


def _block_faults(block):
    if block["type"] == "text" and not block["text"].strip():
        yield "empty text"
    if block["type"] == "tool_use" and not isinstance(block["input"], dict):
        yield "a tool's input is no object"
    if block["type"] == "tool_result" and block.get("is_error") and not block.get("content"):
        yield "an empty error"
    data = base64.b64decode(block.get("source", {}).get("data", ""))
    if block["type"] == "document":
        with pymupdf.open(stream=data, filetype="pdf") as pdf:
            if pdf.needs_pass or pdf.metadata["encryption"] or pdf.page_count > 100:
                yield "an encrypted or overlong PDF"
    if block["type"] == "image":
        picture = Image.open(io.BytesIO(data))
        is_named = Image.MIME[picture.format] == block["source"]["media_type"]
        if not is_named or max(picture.size) > 2000 or len(block["source"]["data"]) > 5 * 2**20:
            yield "a mislabelled or overlarge picture"


def _schema_faults(schema):
    nodes = list(_nodes(schema, schema.get("$defs", {}), ()))
    if None in nodes:
        yield "recursion"
        return
    objects = [node for node in nodes if node.get("type") == "object"]
    if any(node.get("additionalProperties") is not False for node in objects):
        yield "an open object"
    if sum(len(o.get("properties", {})) - len(o.get("required", ())) for o in objects) > 24:
        yield "too many optional fields"
    if sum("anyOf" in node or isinstance(node.get("type"), list) for node in nodes) > 16:
        yield "too many unions"
    if any(node.keys() & _UNSUPPORTED for node in nodes):
        yield "an unsupported keyword"


def _nodes(node, definitions, within):
    """Every schema in a schema; None where one holds itself."""
    if name := node.get("$ref", "").rpartition("/")[2]:
        is_loop = name in within
        yield from [None] if is_loop else _nodes(definitions[name], definitions, (*within, name))
        return
    yield node
    items = [node["items"]] if "items" in node else []
    for child in [*node.get("properties", {}).values(), *node.get("anyOf", ()), *items]:
        yield from _nodes(child, definitions, within)
