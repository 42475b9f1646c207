"""From a `Program` and its `Evidence` to a `Network`, by joins on interned integer columns."""
