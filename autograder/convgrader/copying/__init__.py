"""Finding the pairs of submissions that share what is rare in their class."""
