"""The command line: a file for each command. What is slow to load is imported only where used."""
