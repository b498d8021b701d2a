"""Staff's marks: the sheet that goes out, the files that come back, and their merging."""
