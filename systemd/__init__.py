"""The user unit that `syncd service install` fills in."""
