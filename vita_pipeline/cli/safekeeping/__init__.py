"""Commands for the vault, backups and upgrades."""

from vita_pipeline.cli.safekeeping.backups import backup, restore
from vita_pipeline.cli.safekeeping.upgrading import open_home, upgrade
from vita_pipeline.cli.safekeeping.vault_items import vault

__all__ = ["backup", "open_home", "restore", "upgrade", "vault"]
