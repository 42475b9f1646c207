"""The labels and the calendar. Nothing here knows of documents."""
