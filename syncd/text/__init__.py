"""The formats that rules are written in: Markdown, front matter and globs."""
