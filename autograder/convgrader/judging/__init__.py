"""Step 4, judge: from returned values to points."""
