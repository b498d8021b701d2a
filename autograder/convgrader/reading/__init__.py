"""Step 1, read: from files to cells, and from cells to statements."""
