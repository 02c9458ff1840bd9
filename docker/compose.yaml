# See docs/deployment.md. Settings go in docker/.env, and three are required.
name: quakeapp

x-quakeapp: &quakeapp
  image: quakeapp
  build: { context: .., dockerfile: docker/Dockerfile }
  init: true
  restart: unless-stopped
  env_file: .env
  environment:
    DATABASE_URL: postgres://quakeapp:${POSTGRES_PASSWORD:?choose a long one, of letters and digits}@postgis/quakeapp
    REDIS_URL: redis://redis
    QUAKEAPP_SECRET_KEY: ${QUAKEAPP_SECRET_KEY:?choose 50 random characters}
    QUAKEAPP_HOSTS: ${QUAKEAPP_HOSTS:?the names that browsers will use}
  volumes: ["cache:/cache", "uploads:/data/uploads"]
  depends_on:
    postgis: { condition: service_healthy }
    redis: { condition: service_healthy }
  # `up` restarts its own children, and touches this file for as long as all of them run.
  healthcheck:
    test: find /data/alive -mmin -1 | grep -q .
    interval: 30s
    start_period: 3m

services:
  postgis:
    image: postgis/postgis:18-3.6
    restart: unless-stopped
    command: postgres -c jit=off -c shared_buffers=1GB -c work_mem=32MB -c random_page_cost=1.1
    shm_size: 1gb
    environment:
      POSTGRES_USER: quakeapp
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a long one, of letters and digits}
    volumes: ["postgis:/var/lib/postgresql"]
    # Hides the image's set-up script, whose extra schemas would get in the way of a restore.
    tmpfs: /docker-entrypoint-initdb.d
    healthcheck:
      test: pg_isready --host=127.0.0.1 --username=quakeapp
      interval: 5s
      start_period: 1m

  redis:
    image: redis:8-alpine
    restart: unless-stopped
    command: [redis-server, --save, ""]
    healthcheck:
      test: redis-cli ping
      interval: 5s

  web:
    <<: *quakeapp
    command: up --only web --host 0.0.0.0
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: python -c "import urllib.request; urllib.request.urlopen('http://localhost:8000/readyz')"
      interval: 10s
      start_period: 3m

  workers:
    <<: *quakeapp
    command: up --only quakes posts alerts slow training

  scheduler:
    <<: *quakeapp
    command: up --only scheduler

  sources:
    <<: *quakeapp
    command: up --only sources

volumes:
  cache:
  postgis:
  uploads:
