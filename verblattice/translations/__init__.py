"""Whole translations of constructions, from word alignments."""
