"""Thin transports for the live services. Each runs in a thread of the `listen` command."""
