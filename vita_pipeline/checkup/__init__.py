"""`vita doctor`: look a home and its set-up over, and change nothing."""
