import os

open(os.environ["TRACES"] + "/lookup-plugin", "w").close()
