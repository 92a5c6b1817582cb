"""What picsift remembers: DuckDB files and the caches beside them. All SQL lives here."""
