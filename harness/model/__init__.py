"""The words that every other layer shares. It imports nothing else of the harness."""
