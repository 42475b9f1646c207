"""Annotated documents in files. Writing changes the labels of links, and no other byte."""
