"""One module for each `grade` command, each with `add_arguments` and `run`."""
