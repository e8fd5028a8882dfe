"""A small scenario for solo games, and a member who plays it."""

from tests.campaign.front import edited

# Brigade 180 stands beside a garrison, which it beats with any dice. The computer's one formation is on an island, so
# the tests do not depend on how it plays.
TOML = edited(
    ("\n[regions]", 'title = "Small front"\nsettings = { objectives = { 2 = 5 }, bonuses = [6] }\n[regions]'),
    ('180 = { type = "infantry", size = 2000', '180 = { type = "armoured", size = 5000'),
    (
        '53 = { type = "infantry", size = 2000, region = 2, officer = "Orlov" }',
        '53 = { type = "territorial", size = 1000, region = 2 }',
    ),
    ('54 = { type = "infantry", size = 3000, region = 4', '54 = { type = "armoured", size = 1000, region = 7'),
)
ATTACK = "180 - Heroic - A - 2"
