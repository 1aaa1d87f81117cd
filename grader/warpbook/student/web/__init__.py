"""The book in a browser: its pages, and the server that shows the student's work on them."""
