"""The students' kit: the marking code and a practice key, with no solver."""
