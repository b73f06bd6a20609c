"""What a check must know of the kernel that a student works in: which cells ran, and how."""
