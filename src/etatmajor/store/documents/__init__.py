"""Maps, supply boards and rosters."""
