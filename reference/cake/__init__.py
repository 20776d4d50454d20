"""Piece of Cake. Everything outside public/ is for staff only."""
