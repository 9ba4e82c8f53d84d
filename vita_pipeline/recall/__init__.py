"""Long-term memory: entities, daily episodes, and search."""
