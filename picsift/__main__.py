from picsift.cli import main

main(prog_name="picsift")
