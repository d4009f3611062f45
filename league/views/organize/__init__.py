"""The pages under /organize/, made for a phone in the room."""
