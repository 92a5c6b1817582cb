"""Ratings: 1 and 2 are no, 3 is neutral, 4 and 5 are yes."""

YES, NEUTRAL, NO = 5, 3, 1
