"""Files, the terminal and worker processes."""
