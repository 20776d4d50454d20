"""Who handed in what: class folders, LMS downloads and single submissions."""
