"""Kafka, through kafka-python: clients, topics, sending and subscribing."""
