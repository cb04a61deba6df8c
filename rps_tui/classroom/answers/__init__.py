"""Works out what the games say about the class and each group, and puts it into words."""
