"""Maps, supply boards and rosters: documents that are saved at each change, with undo and links to share them.

`storage` is the one interface to all three, and each has a subclass of `content.Content`. Only `storage` needs Django,
so an upload can be read in a process of its own. The database calls a document a `Work`.
"""
