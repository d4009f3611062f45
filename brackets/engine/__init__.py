"""Brackets in plain Python. docs/brackets.md gives the rules.

`structure` says which match feeds which, from the entrant count alone. `play` lays the reported
results over that, as a `Tournament`. `outcomes` and `scores` read a result as it is entered.

`stages` puts pools (`opening`) or `swiss` rounds in front, with their `standings`, and `going_on`
seeds the elimination from them.

`layout` gives each match its place on the page, `sheets` cuts that into paper, and `calls` says
which match is at which station.
"""
