"""Tournaments in the shape of Challonge's v1 API, in and out."""
