"""What a campaign tells its players by mail and webhook, and how that is sent."""
