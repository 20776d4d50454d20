"""The checks that need a solver or could be made into one. None of this goes to students."""
