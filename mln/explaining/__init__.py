"""Why an atom has its value, and why there is no world at all."""
