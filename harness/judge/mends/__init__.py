"""Finds a mend: the smallest change to a student's own code that makes it pass its part."""
