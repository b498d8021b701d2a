"""Finding submissions on disk, and walking their folders and archives."""
