from benchmarks.runner import run_modules

run_modules(
    "benchmarks",
    [
        "campaign",
        "computer",
        "strength",
        "store",
        "web",
        "solo",
        "topics",
        "supply",
        "bill",
        "haul",
        "board",
        "skirmish",
        "importing",
    ],
)
