"""From findings and tutors' decisions to marks."""
