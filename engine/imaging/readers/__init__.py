"""One reader for each library that opens picture files."""
