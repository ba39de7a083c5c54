"""What links columns: the record of an association, its toggles, and a module for each kind."""

from whyfill.associations.record import Association, Kind, associate, association_id

__all__ = ["Association", "Kind", "associate", "association_id"]
