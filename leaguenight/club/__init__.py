"""The league as a whole: its name and look, careers, its chat and its published copy."""
