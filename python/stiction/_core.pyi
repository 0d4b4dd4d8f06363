# The extension module is private, and python/module.cpp lists its calls.
from typing import Any

def __getattr__(name: str) -> Any: ...
