"""The Textual app: app, then screens, then widgets."""
