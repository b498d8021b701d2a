"""From one submission to one Result, through pytest."""
