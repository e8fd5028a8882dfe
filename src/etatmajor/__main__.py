from etatmajor.cli.main import run

run()
