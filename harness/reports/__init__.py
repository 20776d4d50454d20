"""From marks to pages and tables."""
