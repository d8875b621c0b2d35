"""mlirnb's own passes, and the table in which a pass name is looked up."""
