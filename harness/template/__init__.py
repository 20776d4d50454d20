"""An assignment for `grade`. Only public/ reaches students."""
