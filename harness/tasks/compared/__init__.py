"""Tasks whose right answers are those of the model answer, run through the same driver."""
