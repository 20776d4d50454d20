"""What a student may have."""
