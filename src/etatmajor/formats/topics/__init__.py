"""Orders as they are posted: forum topics, Discord exports and spreadsheets, each recognised by its content."""

from etatmajor.formats.topics.posts import Line, Post, Role
from etatmajor.formats.topics.recognition import Context, decode_posts, parse_posts

__all__ = ["Context", "Line", "Post", "Role", "decode_posts", "parse_posts"]
