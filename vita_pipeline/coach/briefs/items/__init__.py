"""All that the rules could say today, a module for each subject."""
