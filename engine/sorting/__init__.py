"""Sorting a whole folder into classes, from labels on a few of its pictures."""
