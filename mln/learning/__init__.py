"""From training worlds to weights."""
