"""Say why an answer fails, by running copies of the student's code. Start at `explainer.py`.

`trial.py` and what it imports run beside the student's code. The rest runs beside the judge.
"""
