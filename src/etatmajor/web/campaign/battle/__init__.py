"""A battle on the site, from its sheet to its result."""
