"""The league as a whole: its name and look, careers and its published copy."""
