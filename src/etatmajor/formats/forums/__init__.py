"""Orders as they are posted: forum topics, Discord exports and spreadsheets, each recognised by its content."""
