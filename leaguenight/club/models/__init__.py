from leaguenight.club.models.club import Club, StoredLogo

__all__ = ["Club", "StoredLogo"]
