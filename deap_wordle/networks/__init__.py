"""The networks that come with the package, one a file or a folder."""
