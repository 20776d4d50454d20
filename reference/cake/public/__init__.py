"""What a student may have of Piece of Cake."""
