"""The harnesses that Deskhand is compared with. Only `*_worker` modules import their packages."""
