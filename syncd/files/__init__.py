"""Read-only views of files: the disk, a plan laid over it, and the project as git lists it."""
