"""Measurements of picsift through its public interface, each beside its baselines."""
