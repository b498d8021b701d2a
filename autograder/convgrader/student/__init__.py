"""The self-check that students receive. Like `kit`, it needs NumPy alone."""
