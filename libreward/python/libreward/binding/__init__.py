"""The C ABI for Python: loading the library, and converting arguments and results."""
