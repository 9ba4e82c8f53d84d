"""The pages, each area with a router of its own."""
