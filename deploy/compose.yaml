# One broker, one daemon, a read replica, Prometheus and Grafana, all published on loopback only.
#
#     VERBLATTICE_LANGUAGE=en GRAFANA_PASSWORD=... docker compose -f deploy/compose.yaml up
name: verblattice

services:
  kafka:
    image: apache/kafka:4.1.1
    restart: unless-stopped
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    environment:
      KAFKA_NODE_ID: "1"
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: HOST://:9092,INSIDE://:19092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: HOST://127.0.0.1:9092,INSIDE://kafka:19092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: HOST:PLAINTEXT,INSIDE:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: "1"

  daemon: &verblattice
    build: {context: .., dockerfile: deploy/Dockerfile}
    # Unlike on-failure, this also starts it again after a reboot.
    restart: unless-stopped
    depends_on: [kafka]
    init: true
    read_only: true
    cap_drop: [ALL]
    ports: ["127.0.0.1:9471:9471"]
    volumes: ["store:/data"]
    environment:
      VERBLATTICE_KAFKA: kafka:19092
      VERBLATTICE_LANGUAGE: ${VERBLATTICE_LANGUAGE:?name the language of the corpus}
      VERBLATTICE_HTTP_HOSTS: daemon,${VERBLATTICE_HTTP_HOSTS:-}

  # It answers for the whole corpus, however many daemons share the work.
  replica:
    <<: *verblattice
    # Only --kafka on the command line makes it a replica.
    command: [serve, --kafka, "kafka:19092"]
    ports: ["127.0.0.1:9472:9471"]
    volumes: ["replica:/data"]
    environment:
      VERBLATTICE_STORE: /data/store
      VERBLATTICE_HTTP_HOSTS: replica,${VERBLATTICE_HTTP_HOSTS:-}

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    ports: ["127.0.0.1:9090:9090"]
    volumes: ["./prometheus:/etc/prometheus:ro", "prometheus:/prometheus"]

  grafana:
    image: grafana/grafana:12.1.0
    restart: unless-stopped
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./grafana/datasource.yaml:/etc/grafana/provisioning/datasources/verblattice.yaml:ro
      - ./grafana/provider.yaml:/etc/grafana/provisioning/dashboards/verblattice.yaml:ro
      - ./grafana/dashboard.json:/etc/grafana/dashboards/verblattice.json:ro
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?choose a password for Grafana}
      GF_ANALYTICS_REPORTING_ENABLED: "false"

volumes:
  kafka:
  store:
  replica:
  prometheus:
