"""The curriculum, the loop, islands, presets and the toolbox."""
