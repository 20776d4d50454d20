"""Chooses the code to run among the files of a hand-in. None of it is run here."""
