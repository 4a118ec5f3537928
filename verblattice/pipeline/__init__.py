"""From batches to lists: storing, the worker, and the upkeep of a store."""
