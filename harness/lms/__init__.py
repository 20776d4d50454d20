"""From marks to the files that an LMS imports."""
