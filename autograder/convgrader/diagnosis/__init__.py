"""Step 5, explain: naming the mistake, and choosing the case that shows it."""
