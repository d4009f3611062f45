"""The public pages as plain files, for a static host or a folder on a disk.

`pages` follows links from the home page, `addresses` says which it may follow and where each
is kept, `rewriting` makes a page stand alone, `earlier` spares those that have not changed,
and `folder` puts the files in place.
"""
