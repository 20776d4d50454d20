"""Runs student code in another process. Nothing here judges it."""
