"""What stands between any text of the coach's and its reader."""
