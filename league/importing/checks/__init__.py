"""Headers propose a mapping, and these five hold it against the cells.

- `left_out`: what is left out could not have changed a result.
- `overruled`: nothing in the file is overruled on a note.
- `neighbours`: what is taken is like its neighbours.
- `player_names`: a name is not a number, a score, a date or a sign.
- `date_order`: no other reading of the dates puts them in better order.

Each is pure, and gives the questions that the options have not answered. Before them, `needed`
asks for whatever a mapping needs in order to give tables at all.
"""
