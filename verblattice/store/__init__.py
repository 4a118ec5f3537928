"""All that touches LMDB."""
