# Keeps the exports' schedules, and follows those that are followed. Start it with: docker compose up --detach --build
#
# GOOGLE_APPLICATION_CREDENTIALS names the key file of an account with these roles. User 1000 must be able to read it.
{{roles}}
name: {{name}}
services:
  tidemark:
    build: .
    init: true
    restart: unless-stopped
    stop_grace_period: 1m
    mem_limit: {{memory}}
    environment:
{{variables}}
    secrets: [google]
    # /healthz and /metrics, for this host alone.
    ports: ["127.0.0.1:${TIDEMARK_PORT:-8080}:8080"]
    healthcheck:
      test:
        - CMD
        - bash
        - -c
        - exec 3<>/dev/tcp/127.0.0.1/8080 && printf 'GET /healthz HTTP/1.0\r\n\r\n' >&3 && head -n 1 <&3 | grep -q ' 200'
      start_period: 1m
    logging:
      driver: local
    # Unfinished work, so that a run resumes after a restart. Everything else is in the destination.
    volumes: ["staging:/opt/tidemark/home/staging"]
secrets:
  google:
    file: ${GOOGLE_APPLICATION_CREDENTIALS:?Name the key file of a service account}
volumes:
  staging:
