"""A file for each person, project and topic that the notes and documents speak of."""
