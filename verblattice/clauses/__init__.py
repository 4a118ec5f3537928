"""From a dependency tree to clauses."""
