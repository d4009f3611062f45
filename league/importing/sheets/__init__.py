"""Spreadsheets in and out, with no Django. docs/importing.md describes what is accepted.

`grid` gives a file's cells. Its `layout` is the user's `reading`, or what `recognition` guesses.
One of the `shapes` turns its rows into seats, and `tables` puts those together. On the way,
`column_checks`, `splitting`, `table_checks` and `order` hold the layout against the file, and
raise `questions`.
"""
