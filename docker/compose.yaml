# See docs/deployment.md. Further settings go in toxmark.env beside this file.
name: toxmark

x-toxmark: &toxmark
  image: toxmark:cpu
  build:
    context: ..
    dockerfile: docker/Dockerfile
    args: { TORCH_INDEX: "${TORCH_INDEX:-}" }
  restart: unless-stopped
  init: true
  env_file: [{ path: toxmark.env, required: false }]
  environment:
    DATABASE_URL: postgres://toxmark:${POSTGRES_PASSWORD:?Choose a database password}@postgres/toxmark
    REDIS_URL: redis://redis:6379/0
    TOXMARK_SCORER_ADDRESS: scorer:8001
    TOXMARK_LOG_FORMAT: json
  volumes: ["data:/data"]
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_healthy }

# The first start downloads and prepares a model.
x-patient: &patient { start_period: 5m, interval: 1m }

services:
  migrate:
    <<: *toxmark
    command: [prepare]
    restart: "no"
    depends_on:
      postgres: { condition: service_healthy }

  web:
    <<: *toxmark
    command: [process, web, --bind, "0.0.0.0:8000"]
    ports: ["127.0.0.1:8000:8000"]
    healthcheck: { <<: *patient, test: [CMD, toxmark, healthy, web, --bind, "0.0.0.0:8000"] }

  scorer:
    <<: *toxmark
    command: [process, scorer]
    healthcheck: { <<: *patient, test: [CMD, toxmark, healthy, scorer] }

  scheduler:
    <<: *toxmark
    command: [process, scheduler]
    healthcheck: { <<: *patient, test: [CMD, toxmark, healthy, scheduler] }

  importing:
    <<: *toxmark
    command: [process, importing]
    healthcheck: { <<: *patient, test: [CMD, toxmark, healthy, importing] }

  scoring:
    <<: *toxmark
    command: [process, scoring]
    healthcheck: { <<: *patient, test: [CMD, toxmark, healthy, scoring] }

  training:
    <<: *toxmark
    command: [process, training]
    healthcheck: { <<: *patient, test: [CMD, toxmark, healthy, training] }

  webhooks:
    <<: *toxmark
    command: [process, webhooks]
    healthcheck: { <<: *patient, test: [CMD, toxmark, healthy, webhooks] }

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: toxmark
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, localhost, --username, toxmark]
      interval: 5s

  redis:
    image: redis:7
    restart: unless-stopped
    # Messages only point at work that the database records, so Redis need not keep them.
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  data:
  postgres:
