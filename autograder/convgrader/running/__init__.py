"""Step 3, run: calling an answer in a child process, which returns plain values."""
