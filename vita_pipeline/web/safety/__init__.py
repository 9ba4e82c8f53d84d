"""Who may read and press: checks of host and origin, the CSRF token, and the sign-in."""
