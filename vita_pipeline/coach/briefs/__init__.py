"""From evidence to a draft, a verified brief and its updates."""
