"""An exercise's result as blocks, and those as HTML or text."""
