"""The links of a plain text, around its events' dates: the model of `formulas/order.mln`."""
