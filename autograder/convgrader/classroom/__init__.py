"""A whole class: the facts about it, the grades that follow, and the files that show them."""
