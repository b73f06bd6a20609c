"""`course slides`: a reveal.js deck for each lesson, made from the notebook alone."""
