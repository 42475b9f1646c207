"""The probability of each atom."""
