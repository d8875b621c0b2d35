"""One file a view. Each has a function `build(stages, at, request)` that gives its `Report`."""
