"""From plain text to events, time expressions and the pairs to label."""
