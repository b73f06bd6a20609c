"""How a notebook is rebuilt, run and tried. The grader and the closing cell share this."""
