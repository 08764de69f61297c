import os

open(os.environ["TRACES"] + "/connection-plugin", "w").close()
