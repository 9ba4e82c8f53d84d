"""What a text names: by rules, and by a model if one is on."""
