"""Python prefers the compiled module of this name, so this one is found only without it.

It also lets tools that read the sources, such as the check of imports, see that the module exists.
"""

raise ImportError("colorcore's extension module is not built for this Python: run `make build`")
