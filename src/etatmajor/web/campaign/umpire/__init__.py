"""The umpire's pages."""
