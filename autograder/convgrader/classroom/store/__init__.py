"""The database of facts about one assignment's class. Everything else is derived from it."""
