"""What all of a student's pages share: the frame, the colours, and highlighted code."""
