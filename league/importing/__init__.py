"""Importing a sheet of results. docs/importing.md describes what is accepted.

`reading` runs the steps that need no database: a `grid` of cells, a `mapping` of its columns from
`proposing`, then `seats`, the `checks`, and `tables`. `memory` adds what the season's last file
taught. `comparing` holds the tables against the season's, `plan` says what would change, and
`storing` changes it. `years` has the seasons of a sheet that is split.
"""
