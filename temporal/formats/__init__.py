"""Annotated documents in files. Labelling a file changes its labels, and no other byte."""
