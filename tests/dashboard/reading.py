"""What a page under AppTest says."""

import html
import re


def words(app):
    """Its cards and its Markdown as one line of text."""
    cards = " ".join(element.proto.body for element in app.main.get("html"))
    said = [element.value for element in (*app.markdown, *app.subheader, *app.info, *app.caption)]
    text = " ".join([html.unescape(re.sub("<.*?>", " ", cards)), *said])
    return " ".join(text.replace("\\", "").split())
