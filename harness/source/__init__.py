"""Reads Python source without running it. No other package resolves an import or a name."""
