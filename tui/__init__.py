"""The terminal app: it draws and asks, and leaves every decision to the engine."""
