import os

open(os.environ["TRACES"] + "/action-plugin", "w").close()
