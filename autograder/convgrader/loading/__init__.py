"""Step 2, load: which file is the answer, and which of its statements each exercise needs."""
