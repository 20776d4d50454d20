"""Two-player games, in which every move is judged against a key."""
