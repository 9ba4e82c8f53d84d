"""Take a brief to a file and the phone, and bring the answers back."""
