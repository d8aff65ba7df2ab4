"""Tags a level for navigation, and exports it as navbake needs it."""

from .ui import register, unregister

__all__ = ["register", "unregister"]
