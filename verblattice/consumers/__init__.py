"""Where records come from: files and Kafka, through one router."""
