"""Change settings, and keep the rest of `vita.toml` as the person wrote it."""

import os
from collections.abc import Mapping

from vita_pipeline.home.errors import VitaError
from vita_pipeline.home.files import named_lock, write_atomically
from vita_pipeline.home.paths import Home
from vita_pipeline.home.settings import VERSION, Settings
from vita_pipeline.home.toml_files import read_text, read_toml, validated


def set_settings(home: Home, sections: Mapping[str, Mapping[str, object]]) -> None:
    """All or none. A file with a mistake in it is left for the person to mend."""
    import tomlkit

    path = home.settings_file
    with named_lock(home, "settings.lock"):
        read_toml(path, known=VERSION)
        document = tomlkit.parse(read_text(path))
        document.setdefault("version", VERSION)
        for section, values in sections.items():
            table = document.setdefault(section, {})
            if not isinstance(table, dict):
                raise VitaError(f"{path}: {section} must be a table, written [{section}].")
            table.update(values)
        validated(Settings, document.unwrap(), path)
        write_atomically(path.resolve(), tomlkit.dumps(document))


def overriding(section: str, key: str) -> str | None:
    """The variable of the environment that wins over this setting, if one is set."""
    name = f"VITA_{section}__{key}".upper()
    return next((each for each in os.environ if each.upper() == name), None)
