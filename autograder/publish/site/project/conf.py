"""Sphinx's settings for the site."""

from autograder.publish.pages.extra import mathjax

# The command gives `project`, `html_title` and the name of the download.
extensions = [
    "myst_nb",
    "sphinx.ext.autodoc",
    "sphinx.ext.autosummary",
    "sphinx.ext.githubpages",
    "autograder.publish.site.docstrings",
]

# The lessons have been run already, and their links are resolved once the pages are built.
nb_execution_mode = "off"
nb_output_stderr = "remove"
nb_merge_streams = True
myst_all_links_external = True
myst_enable_extensions = ["amsmath", "dollarmath", "html_image", "strikethrough"]
myst_dmath_double_inline = True
myst_dmath_allow_labels = False
smartquotes = False
# What JupyterLab shows without complaint, such as a rule straight after a heading.
suppress_warnings = ["docutils", "myst.header", "myst.strikethrough", "misc.highlighting_failure"]

mathjax_path = mathjax().name
# The menu's options would fetch more scripts.
mathjax3_config = {"options": {"enableMenu": False}, "svg": {"fontCache": "global"}}

add_module_names = False
autodoc_default_options = {"members": True, "undoc-members": True, "member-order": "bysource"}
autodoc_inherit_docstrings = False
autodoc_preserve_defaults = True
autodoc_typehints = "none"
autosummary_generate = False
toc_object_entries_show_parents = "hide"

html_theme = "furo"
templates_path = ["templates"]
html_static_path = [
    "static",
    str(mathjax()),
]
html_css_files = ["site.css"]
html_js_files = [("reading.js", {"defer": "defer"})]
html_copy_source = False
html_domain_indices = False
html_show_copyright = False
html_use_index = False
