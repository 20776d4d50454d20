"""Judges a code part, whatever its task: running, cost, causes and mends."""
