"""The models, as formula files."""
