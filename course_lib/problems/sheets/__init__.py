"""For each sheet, its text and the functions that draw its numbers."""
