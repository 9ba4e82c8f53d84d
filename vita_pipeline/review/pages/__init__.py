"""Pictures of a source's pages, with a value outlined."""
