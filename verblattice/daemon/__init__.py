"""The loop, the periodic worker, publishing, metrics and HTTP."""
