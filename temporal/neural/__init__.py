"""A pretrained encoder that scores links. Only this package imports torch."""
