import json
import socket


def free_ports():
    """Options that keep `vita doctor` off the machine's own ports."""
    with socket.socket() as web, socket.socket() as dagster:
        for each in (web, dagster):
            each.bind(("127.0.0.1", 0))
        return "--port", web.getsockname()[1], "--dagster-port", dagster.getsockname()[1]


def state_of(root):
    """Each file and folder, with what a change would show in. A record's time marks its damage."""
    return {
        path.relative_to(root).as_posix(): (
            path.stat().st_mode,
            path.is_file()
            and path.suffix != ".lock"
            and (path.suffix == ".duckdb" or path.stat().st_mtime_ns, path.read_bytes()),
        )
        for path in root.rglob("*")
    }


def keep_one_view(home):
    """For tests that build often."""
    path = home.meta / "view-registry.json"
    views = {
        "health-snapshot": (registry := json.loads(path.read_text()))["views"]["health-snapshot"]
    }
    path.write_text(json.dumps(registry | {"views": views}))
