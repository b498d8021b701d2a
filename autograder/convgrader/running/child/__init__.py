"""What runs in the child process, beside student code."""
