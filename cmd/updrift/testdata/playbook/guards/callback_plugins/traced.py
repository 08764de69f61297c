import os

open(os.environ["TRACES"] + "/callback-plugin", "w").close()
