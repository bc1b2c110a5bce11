# cp env.example .env, fill it in, then: docker compose up --build --detach
name: mnemogate

x-mnemogate: &mnemogate
  build: {context: .., dockerfile: deploy/Dockerfile}
  restart: unless-stopped
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 45s  # longer than drain_seconds
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}
  environment:
    MNEMOGATE_DATA_DIR: /data
    DATABASE_URL: postgresql://mnemogate:${POSTGRES_PASSWORD:?set it in .env}@postgres:5432/mnemogate
    REDIS_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis:6379/0
    MNEMOGATE_KEY: ${MNEMOGATE_KEY:?set it in .env}
    MNEMOGATE_ADMIN_KEY: ${MNEMOGATE_ADMIN_KEY:?set it in .env}
    UPSTREAM_BASE_URL: ${UPSTREAM_BASE_URL:?set it in .env}
    UPSTREAM_API_KEY: ${UPSTREAM_API_KEY:?set it in .env}

services:
  gateway:
    <<: *mnemogate
    command: [serve, --host, 0.0.0.0, --port, "4000", --no-worker]
    ports: ["127.0.0.1:4000:4000"]  # put TLS in front before you widen this
    volumes: ["./config.yaml:/etc/mnemogate/config.yaml:ro", "gateway:/data"]

  worker:
    <<: *mnemogate
    command: [worker, --host, 0.0.0.0, --port, "4000"]
    volumes: ["./config.yaml:/etc/mnemogate/config.yaml:ro"]

  redis:
    image: redis:7.4-alpine
    restart: unless-stopped
    command: [redis-server, --appendonly, "yes", --appendfsync, always, --save, "", --maxmemory-policy, noeviction,
              --requirepass, "${REDIS_PASSWORD:?set it in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env}
    volumes: ["redis:/data"]
    healthcheck: {test: [CMD-SHELL, "redis-cli ping | grep -q PONG"], interval: 5s, retries: 20}

  postgres:
    image: postgres:15-bookworm
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: mnemogate
      POSTGRES_DB: mnemogate
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck: {test: [CMD, pg_isready, --host, 127.0.0.1, --username, mnemogate], interval: 5s, retries: 20}

volumes:
  gateway:
  redis:
  postgres:
