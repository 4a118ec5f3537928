"""File formats: from text to checked records."""
