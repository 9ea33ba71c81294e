"""Takes what people and agents wrote in the outputs back into the source."""
