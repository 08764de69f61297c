from_file: other
