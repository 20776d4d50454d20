"""From a submission's code to findings."""
