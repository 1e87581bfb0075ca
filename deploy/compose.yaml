# An example, not built in CI. docs/reference/service.md explains the settings.
#
#   export DOMAIN=evenhand.example.com POSTGRES_PASSWORD=$(openssl rand -hex 16)   # keep this
#   docker compose --file deploy/compose.yaml up --detach
#   docker compose --file deploy/compose.yaml logs evenhand
#
# The log shows the first password and keeps it, so change that password.
services:
  database:
    image: postgres:17
    environment:
      POSTGRES_USER: evenhand
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck: {test: [CMD, pg_isready, -h, 127.0.0.1, -U, evenhand, -d, evenhand], interval: 5s}
    restart: unless-stopped
  evenhand:
    build: {context: .., dockerfile: deploy/Dockerfile}
    environment:
      EVENHAND_DATABASE: postgresql://evenhand@database/evenhand
      PGPASSWORD: ${POSTGRES_PASSWORD:?}
      # Safe only because no port is published: nothing but the proxy can connect.
      FORWARDED_ALLOW_IPS: "*"
    depends_on: {database: {condition: service_healthy}}
    # Evenhand takes up to 30 seconds to finish its requests, and Docker would wait only 10.
    stop_grace_period: 40s
    restart: unless-stopped
  proxy:
    image: caddy:2
    # Caddy keeps an idle connection for 120 seconds, and Evenhand for 130, so no post finds one closed.
    command: caddy reverse-proxy --from ${DOMAIN:?} --to evenhand:8000
    ports: ["80:80", "443:443"]
    volumes: [certificates:/data]
    restart: unless-stopped
volumes:
  database:
  certificates:
