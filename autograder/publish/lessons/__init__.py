"""Read the lessons and run them, once, for both the site and the slides."""
