"""The league as a whole: its name and look, careers, ratings and its published copy."""
