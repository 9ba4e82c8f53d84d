"""What several sources show together, with how sure that is and no claim of cause."""
