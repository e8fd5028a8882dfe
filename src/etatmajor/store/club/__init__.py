"""Who plays and when: accounts, seats, deadlines, claimed results and messages. Only the web application installs it.

None of this is in a campaign's export, which holds no account and no password. Django must be set up before its
modules are imported.
"""
