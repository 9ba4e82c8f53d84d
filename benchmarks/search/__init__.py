"""How often search puts the right item in its top five, and how long the command takes."""
