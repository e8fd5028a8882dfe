"""Results for people: text, Markdown, BBCode and pictures, in three languages."""
