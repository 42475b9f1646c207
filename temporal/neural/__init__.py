"""A pretrained encoder that scores links. It needs the `neural` extra, and only it imports torch."""
