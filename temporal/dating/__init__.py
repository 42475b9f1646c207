"""From labelled links to each event's dates and its place in order."""
