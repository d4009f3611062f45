"""House rules as a page: headings, lists, emphasis and links, and never the writer's own HTML."""

MOST_CHARACTERS = 20_000


def as_html(text: str) -> str:
    from markdown_it import MarkdownIt  # Only now, since few pages need it.

    # A picture would be fetched from another site.
    reader = MarkdownIt("commonmark", {"html": False, "breaks": True}).disable("image")
    tokens = reader.enable("table").parse(text)
    headings = [token for token in tokens if token.type.startswith("heading_")]
    largest = min((token.tag for token in headings), default="")
    for token in headings:  # They stand under the page's own title.
        token.tag = "h2" if token.tag == largest else "h3"
    for token in tokens:
        token.attrs.pop("style", None)  # A column's alignment, which our pages' policy forbids.
    html: str = reader.renderer.render(tokens, reader.options, {})
    return html
