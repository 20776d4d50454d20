"""What a student may have of Nim."""
