"""Whether a document's links and dates can all hold, and what follows from them."""
