"""The local page on which a tutor settles what waits."""
