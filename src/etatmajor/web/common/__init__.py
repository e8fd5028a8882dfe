"""What every part of the site shares."""
