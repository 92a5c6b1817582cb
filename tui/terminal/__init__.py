"""The terminal itself: what it can do, what it sends, and what is sent to it."""
