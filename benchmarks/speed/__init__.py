"""Speed, as ratios from one run: beside peers, and of each feature through each interface."""
