"""Brackets in plain Python. docs/brackets.md gives the rules.

`structure` says which match feeds which, from the entrant count alone. `play` lays the reported
results over that, as a `Tournament`, and `layout` gives each match its place on the page.

`stages` puts pools (`opening`) or `swiss` rounds in front, with their `standings`, and `going_on`
seeds the elimination from them.
"""
