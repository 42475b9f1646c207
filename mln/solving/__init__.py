"""From a `Problem` to its best values. `chain` shows the order of the methods."""
