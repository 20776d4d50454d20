"""What `grade new` writes."""
