"""Players that the computer plays. They are given views, never positions."""
