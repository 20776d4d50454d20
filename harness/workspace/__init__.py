"""A course on disk: its config, its reports folder and the class that is marked into it."""
