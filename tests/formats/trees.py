import hashlib


def tree(folder):
    """Every name in it, with a hash of each file."""
    return {
        path.relative_to(folder).as_posix(): path.is_file() and sha256(path.read_bytes())
        for path in folder.rglob("*")
    }


def files(folder):
    """Without what is disposable."""
    return {
        n: digest for n, digest in tree(folder).items() if digest and not n.startswith(".vita/")
    }


def sha256(content):
    return hashlib.sha256(content).hexdigest()
