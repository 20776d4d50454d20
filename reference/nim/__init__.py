"""Nim: take 1, 2 or 3 tokens, and whoever takes the last wins."""
