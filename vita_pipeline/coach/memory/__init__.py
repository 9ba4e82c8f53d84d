"""What the coach has committed to, and whether a draft keeps to it."""
