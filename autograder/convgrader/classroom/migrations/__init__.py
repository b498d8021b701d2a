"""Opening what earlier releases stored. No other code knows those layouts."""
