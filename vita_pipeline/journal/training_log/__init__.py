"""`memory/training-log.md`: its lines, their forms, and what VITA knows of each."""
