"""Files that users bring: which kind each is, and the rows of text in it."""
