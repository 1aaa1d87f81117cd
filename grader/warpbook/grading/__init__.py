"""From one file and one exercise to a verdict. `answer.grade_answer` is the way in."""
