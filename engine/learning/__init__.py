"""Learners that take arrays and give arrays, and know no file, table or screen."""
