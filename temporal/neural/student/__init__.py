"""A small convolutional network that learns from an encoder's labels, and runs on NumPy alone."""
