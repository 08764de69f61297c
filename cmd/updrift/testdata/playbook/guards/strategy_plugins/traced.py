import os

open(os.environ["TRACES"] + "/strategy-plugin", "w").close()
