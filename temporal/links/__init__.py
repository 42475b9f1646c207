"""Labelling links: questions, evidence, decoding, training and scoring."""
