"""All that uses the network's gradients. Nothing in evolution imports it."""
