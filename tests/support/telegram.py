"""Loopback stand-ins for Telegram's Bot API and for a push service.

The first refuses what Telegram is documented to refuse, and any field that VITA should not send.
"""

import json
import socket
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from vita_pipeline.home import clock

TOKEN = "700100200:invented-token_aaaaaaaaaaaaaaaaaaaa"
OWNER, STRANGER = 4242, 6161
HANG, HANG_UP = "hang", "hang up"  # each after it has taken the message
_FIELDS = {
    "getMe": set(),
    "getUpdates": {"offset", "timeout", "allowed_updates"},
    "sendMessage": {"chat_id", "text", "link_preview_options", "reply_markup"},
    "answerCallbackQuery": {"callback_query_id"},
    "editMessageReplyMarkup": {"chat_id", "message_id", "reply_markup"},
}


class Service:
    """`faults` are used up in order: None, HANG, HANG_UP, a status, or one with a pause."""

    def __init__(self):
        self.url, self.faults, self.requests = "", [], []
        self.stopping = threading.Event()

    def next_fault(self, path):
        return self.faults.pop(0) if self.faults else None

    def refuse(self, status, pause=None):
        return status, {"error": "no"}, {"Retry-After": str(pause)} if pause else {}


class Push(Service):
    def __init__(self):
        super().__init__()
        self.taken = []

    def answer(self, path, fields):
        self.taken.append(fields)
        return 200, {}, {}


class Telegram(Service):
    def __init__(self):
        super().__init__()
        self.token, self.faulty = TOKEN, "sendMessage"
        self.updates, self.sent, self.violations = [], [], []
        self.next_update, self.unanswered = 900, set()
        self.on_poll = lambda: None

    @property
    def texts(self):
        return [each["text"] for each in self.sent]

    def add(self, **update):
        self.next_update += 1
        self.updates.append({"update_id": self.next_update, **update})

    def write(self, text, user=OWNER, chat=None, kind="message", **more):
        self.add(**{kind: _message(1, chat or user) | {"from": _user(user), "text": text} | more})

    def button(self, label):
        """The newest with that label: its message, and its data."""
        return next(
            (message, button["callback_data"])
            for message in reversed(self.sent)
            for row in message.get("reply_markup", {}).get("inline_keyboard", [])
            for button in row
            if button["text"] == label
        )

    def press(self, message, data, user=OWNER):
        self.unanswered.add(name := f"press-{self.next_update}")
        pressed = {"id": name, "from": _user(user), "chat_instance": "1", "data": data}
        self.add(callback_query=pressed | {"message": dict(message)})

    def next_fault(self, path):
        return super().next_fault(path) if path.endswith(self.faulty) else None

    def refuse(self, status, pause=None):
        more = {"parameters": {"retry_after": pause}} if pause else {}
        return status, {"ok": False, "error_code": status, "description": "No"} | more, {}

    def answer(self, path, fields):
        bot, _, method = path.removeprefix("/").partition("/")
        if bot != f"bot{self.token}":
            return self.refuse(401)
        try:
            assert fields.keys() <= _FIELDS[method], fields
            return 200, {"ok": True, "result": getattr(self, f"_{method}")(**fields)}, {}
        except (AssertionError, KeyError, TypeError) as error:
            self.violations.append((method, repr(error)))
            return self.refuse(400)

    def _getMe(self):
        return {"id": 700100200, "is_bot": True, "first_name": "V", "username": "invented_bot"}

    def _getUpdates(self, timeout, allowed_updates, offset=0):
        assert isinstance(timeout, int) and isinstance(offset, int)
        self.on_poll()
        self.updates = [each for each in self.updates if each["update_id"] >= offset]
        return self.updates[:100]

    def _sendMessage(self, chat_id, text, link_preview_options, reply_markup=None):
        assert chat_id == OWNER
        assert text.strip() and len(text.encode("utf-16-le")) <= 2 * 4096
        assert link_preview_options == {"is_disabled": True}
        markup = {"reply_markup": _checked(reply_markup)} if reply_markup else {}
        self.sent.append(_message(len(self.sent) + 1, chat_id) | {"text": text} | markup)
        return self.sent[-1]

    def _answerCallbackQuery(self, callback_query_id):
        self.unanswered.discard(callback_query_id)
        return True

    def _editMessageReplyMarkup(self, chat_id, message_id, reply_markup):
        assert chat_id == OWNER
        self.sent[message_id - 1]["reply_markup"] = _checked(reply_markup)
        return self.sent[message_id - 1]


def _checked(markup):
    for button in (button for row in markup["inline_keyboard"] for button in row):
        assert button.keys() == {"text", "callback_data"} and button["text"]
        assert 1 <= len(button["callback_data"].encode()) <= 64
    return markup


def _user(number):
    return {"id": number, "is_bot": False, "first_name": "Robin"}


def _message(number, chat):
    kind = "private" if chat > 0 else "supergroup"
    when = int(clock.now().timestamp())
    return {"message_id": number, "date": when, "chat": {"id": chat, "type": kind}}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        service = self.server.service
        fields = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        service.requests.append((self.path, dict(self.headers), fields))
        fault = service.next_fault(self.path)
        if fault in (None, HANG, HANG_UP):
            status, body, headers = service.answer(self.path, fields)
        else:
            status, body, headers = service.refuse(*fault if isinstance(fault, tuple) else [fault])
        if fault == HANG:
            service.stopping.wait(30)
        if fault in (HANG, HANG_UP):
            return
        content = json.dumps(body).encode()
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in {**headers, "Content-Length": str(len(content))}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *arguments):
        pass


@contextmanager
def serving(service):
    """`service.go_away()` keeps its port, and refuses every connection to it."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.service, service.url = service, f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()

        def go_away():
            server.shutdown()
            address = server.server_address
            server.socket.close()
            server.socket = socket.socket()
            server.socket.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            server.socket.bind(address)

        service.go_away = go_away
        try:
            yield service
        finally:
            service.stopping.set()
            server.shutdown()
