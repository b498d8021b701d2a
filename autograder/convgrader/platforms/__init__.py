"""One module or package for each outside platform, behind `interface.py`."""
