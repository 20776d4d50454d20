"""The marker. It knows games, functions and written answers, and no assignment by name."""
