"""Dictionary entries: a view on top of the exact lists."""
