"""English: its word lists and its stems."""
