"""Fusc: Stern's diatomic sequence, and what it costs to compute."""
