"""Changes settings in the config, and keeps its comments, order and line endings."""

import codecs
from collections.abc import Mapping

from syncd.files.project import CONFIG
from syncd.text import sums
from syncd.text.decoding import decode


def with_values(config: bytes, values: Mapping[str, object]) -> bytes:
    """Return the config with these settings. An empty value takes its key out."""
    import tomlkit

    document = tomlkit.parse(decode(config, CONFIG))
    for name, value in values.items():
        if value:
            document[name] = value
        else:
            document.pop(name, None)
    mark = codecs.BOM_UTF8 if config.startswith(codecs.BOM_UTF8) else b""
    return mark + sums.with_endings_of(config, tomlkit.dumps(document).encode())
