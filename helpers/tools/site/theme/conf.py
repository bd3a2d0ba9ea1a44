"""Sphinx's settings for the web edition."""

import json
from html import escape
from pathlib import Path

facts = json.loads(Path(__file__).with_name("facts.json").read_bytes())

project = html_title = escape(facts["course_title"])  # the theme takes it for HTML
language = "en"
extensions = ["myst_nb", "helpers.tools.site.rendering", "helpers.tools.site.search"]
exclude_patterns = [".doctrees"]
smartquotes = False  # they would turn --url into a dash

nb_execution_mode = "off"
nb_merge_streams = True
myst_enable_extensions = ["dollarmath", "strikethrough"]
myst_dmath_double_inline = True
myst_all_links_external = True  # helpers.tools.site.links has already worked them out

templates_path = ["templates"]
html_theme = "sphinx_book_theme"
html_static_path = ["static"]
html_css_files = ["look.css", "pages.css", "phone.css", "print.css"]
# In this order: a quiz is known by its words before fit.js adds any, and fit.js rewrites code.
scripts = "pages.js", "memory.js", "back.js", "fit.js", "enlarge.js", "find.js"
html_js_files = [(name, {"defer": "defer"}) for name in scripts]
html_favicon = "static/mark.svg"
html_math_renderer = "mathml"
html_copy_source = html_use_index = html_show_copyright = False
html_context = {"default_mode": "auto", **facts}
html_sidebars = {"**": ["brand.html", "search-button-field.html", "sbt-sidebar-nav.html"]}
html_theme_options = {
    "navbar_persistent": [],
    "article_header_start": ["menu.html"],
    "article_header_end": ["tools.html"],
    "footer_content_items": ["terms.html"],
    "search_bar_text": "Search the course",
    "toc_title": "On this page",
    "back_to_top_button": False,
    "pygments_light_style": "github-light-high-contrast",
    "pygments_dark_style": "github-dark-high-contrast",
}
