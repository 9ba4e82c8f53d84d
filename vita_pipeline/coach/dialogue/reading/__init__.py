"""Read a reply by rules, in English. `message.read_reply` is the way in."""
