"""The built-in assignments, one folder each."""

DEFAULT = "cake"
