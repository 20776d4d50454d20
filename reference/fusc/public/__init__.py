"""What a student may have of Fusc."""
