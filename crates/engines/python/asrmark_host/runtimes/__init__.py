"""A module for each kind of engine, whose `Runtime` loads the model."""
