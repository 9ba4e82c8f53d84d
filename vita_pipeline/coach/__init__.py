"""The morning brief, the coach's memory, its dialogue, its agents and delivery."""
