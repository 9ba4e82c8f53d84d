"""Loaded by every Python that has this folder on its path, ahead of any other code.

It notes each use of the network and each new process in `events.jsonl` beside itself, and refuses
whatever goes beyond loopback before it is done.
"""

import ipaddress
import json
import os
import sys

_LOG = os.path.join(os.path.dirname(__file__), "events.jsonl")  # noqa: PTH118, PTH120
_WITH_AN_ADDRESS = ("socket.connect", "socket.bind", "socket.sendto", "socket.sendmsg")
_WITH_A_NAME = ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr")


def _note(event, **details):
    with open(_LOG, "a") as log:  # noqa: PTH123
        log.write(json.dumps({"event": event, "pid": os.getpid(), **details}) + "\n")


def _is_loopback(host):
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _watch(event, arguments):
    if event == "subprocess.Popen":
        _, words, _, environment = arguments
        path = (os.environ if environment is None else environment).get("PYTHONPATH", "")
        words = [str(word) for word in words]
        is_python = words[0] == sys.executable and not {"-I", "-E", "-S"} & {*words}
        _note("spawn", words=words, is_guarded=is_python and _LOG.rpartition(os.sep)[0] in path)
        return
    if event in _WITH_AN_ADDRESS and isinstance(arguments[1], tuple):  # else a Unix socket
        host = arguments[1][0]
    elif event in _WITH_A_NAME:
        host = arguments[0]
    elif event == "socket.getnameinfo":
        host = arguments[0][0]
    else:
        return
    host = host.decode() if isinstance(host, bytes) else host
    _note(event, host=host, is_refused=not _is_loopback(host))
    if not _is_loopback(host):
        raise PermissionError(f"{event} beyond loopback: {host}")


_note("start", words=sys.orig_argv)
sys.addaudithook(_watch)
