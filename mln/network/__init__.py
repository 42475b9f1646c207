"""What grounding makes and solving takes: atoms, ground formulas and their costs."""
