"""A player's own phone: tonight's code, names, where to go, and reports. It spans both apps."""
