from benchmarks.runner import run_modules

run_modules(
    "benchmarks",
    [
        "waits",
        "largest",
        "campaign",
        "computer",
        "strength",
        "balance",
        "store",
        "web",
        "pages",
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
