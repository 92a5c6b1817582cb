"""Multi-instance learning: a label belongs to a bag of vectors, not to any one of them."""
