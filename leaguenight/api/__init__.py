"""The JSON API: a router that reads for anyone, and one that writes for a key."""
