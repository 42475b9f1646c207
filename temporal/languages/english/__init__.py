"""English: its tokens, word lists and stems, and how it says times."""
