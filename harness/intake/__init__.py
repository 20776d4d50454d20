"""From a folder or an LMS download to submissions."""
