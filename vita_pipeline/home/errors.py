"""The one kind of error that is meant for the person rather than the programmer."""


class VitaError(Exception):
    """The message names the file or item, the cause and the next step."""


def explain(error: Exception) -> str:
    if isinstance(error, VitaError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        place = f"{error.filename}: " if error.filename else ""
        return f"{place}{error.strerror}. Mend that, and try again."
    return (
        f"VITA failed on an error of its own ({type(error).__name__}: {error}). "
        "VITA_DEBUG=1 shows where."
    )
