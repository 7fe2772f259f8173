"""One module or folder for each trainer. Users import them by short names, such as `libreward.trl`."""
