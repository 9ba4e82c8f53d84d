"""One try at handing a text over, for each kind of channel."""
