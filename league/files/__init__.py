"""Files that users bring: which kind each is, its rows, and what a cell in them can mean."""
