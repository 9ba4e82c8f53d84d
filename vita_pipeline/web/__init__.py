"""The web app: pages for the person, and a JSON API for other tools."""
