"""What the methods make of a store, worked out when it is asked for."""
