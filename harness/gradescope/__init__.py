"""The Gradescope autograder: the kit's packing, with the marking key and a sandbox."""
