"""Bring a newer version's lessons and homework into a course folder."""
