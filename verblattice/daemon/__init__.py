"""The long-running process: its loop, its two kinds of input, and its health."""
