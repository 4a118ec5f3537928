"""Idiom or literal? Judged from counts of sentences alone, with no labels."""
