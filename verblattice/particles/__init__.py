"""Verb-particle constructions and their translations, from word alignments."""
