"""From plain text to timelines: one text, a collection, or a spaCy pipeline."""
