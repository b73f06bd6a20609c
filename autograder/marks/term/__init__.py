"""Add a term's homeworks up to one total for each student."""
