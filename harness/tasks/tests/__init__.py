"""The task of passing a lecturer's own pytest or unittest file."""
