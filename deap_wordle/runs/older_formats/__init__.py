"""All that reads the run folders of earlier releases, and puts them in today's terms."""
