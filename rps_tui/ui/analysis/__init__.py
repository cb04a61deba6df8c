"""The analysis screen: its sampler thread and its nine views."""
