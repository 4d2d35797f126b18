"""One module for each form that a dataset comes in. Each turns a path into a Listing."""
