"""The read-only JSON API, and the page."""
