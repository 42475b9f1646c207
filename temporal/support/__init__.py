"""What every part of `temporal` needs."""
