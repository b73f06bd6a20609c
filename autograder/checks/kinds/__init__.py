"""Questions whose answer is a variable: `Value`, `Choice`, `Plot` and `Model`.

Each kind says how the variable is read as plain data, beside the student's code (`reading`), and
gives a comparison that judges that data elsewhere. Both travel in an ordinary `Check`.
"""
