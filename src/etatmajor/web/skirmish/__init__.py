"""The skirmish: rosters, the play sheet and the table."""
