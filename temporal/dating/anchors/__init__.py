"""Which time holds each event, and how: the model of `formulas/dating.mln`."""
