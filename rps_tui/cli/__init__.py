"""Arguments in, text or JSON out: one module a command."""
