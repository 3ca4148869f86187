# PostgreSQL and Redis for a Toxmark that runs on this host. See docs/deployment.md.
name: toxmark

services:
  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: toxmark
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Choose a database password}
    ports: ["127.0.0.1:5432:5432"]
    volumes: ["postgres:/var/lib/postgresql/data"]

  redis:
    image: redis:7
    restart: unless-stopped
    # Messages only point at work that the database records, so Redis need not keep them.
    command: ["redis-server", "--save", ""]
    ports: ["127.0.0.1:6379:6379"]

volumes:
  postgres:
