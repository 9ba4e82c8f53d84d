"""Change the coming week on request, as one decision. `reshape.reshape` is the way in."""
