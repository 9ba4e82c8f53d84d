"""What the rules make of a question, with no model."""
