"""The Telegram bot: pairing, offers with their buttons, and listening to the owner."""
