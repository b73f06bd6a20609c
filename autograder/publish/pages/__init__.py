"""What the site and the slides share as folders of web pages."""
