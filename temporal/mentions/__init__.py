"""The events and time expressions in a text, and the values of the times."""
