"""What goes in and what comes out, and the limits on it."""
