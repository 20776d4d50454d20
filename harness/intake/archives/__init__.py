"""Lists and reads files, on disk or in archives, within the limits."""
