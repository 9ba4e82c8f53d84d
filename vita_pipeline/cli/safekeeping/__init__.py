"""Commands for the vault, and for backups."""

from vita_pipeline.cli.safekeeping.backups import backup, restore
from vita_pipeline.cli.safekeeping.vault_items import vault

__all__ = ["backup", "restore", "vault"]
