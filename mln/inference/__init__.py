"""From a network to its best world: cutting planes, constraints, costs and export."""
