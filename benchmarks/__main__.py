from benchmarks.runner import run_modules

run_modules("benchmarks", ["campaign", "store", "web", "topics", "supply", "board", "skirmish", "importing"])
