"""Spreadsheets in and out, with no Django. docs/importing.md describes what is accepted.

`grid` gives a file's cells, `recognition` finds its `layout`, one of the `shapes` turns its
rows into seats, and `tables` puts those together.
"""
