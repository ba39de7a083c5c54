"""Renderings for notebooks and terminals. Whatever comes from a user's table is escaped."""
