"""What a class needs beyond the figures: the list of pages, links, lessons and hand-ins."""
