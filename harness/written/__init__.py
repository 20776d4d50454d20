"""From a submission's documents and comments to answers, part by part."""
