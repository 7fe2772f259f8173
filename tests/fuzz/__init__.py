"""Fuzz targets, one for each family of parsers."""
