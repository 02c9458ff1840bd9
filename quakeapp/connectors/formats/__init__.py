"""Pure parsers, one module for each service or file format."""
