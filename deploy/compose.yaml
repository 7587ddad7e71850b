# The Procfile's processes, with Postgres and Redis. See docs/how-to/deploy.md.
name: antahkarana

x-process: &process
  image: antahkarana
  pull_policy: never
  init: true
  restart: unless-stopped
  volumes: [models:/home/antahkarana/.cache]
  environment: &environment
    ANTAHKARANA_DATABASE_URL: postgresql://antahkarana:${POSTGRES_PASSWORD:?set it in deploy/.env}@postgres/antahkarana
    ANTAHKARANA_REDIS_URL: redis://:${REDIS_PASSWORD:?set it in deploy/.env}@redis/0
    # Passed on if they are set.
    ANTAHKARANA_CONSOLE_URL:
    ANTAHKARANA_FLOWER_URL:
    ANTAHKARANA_PLUGINS:
    ANTAHKARANA_MODEL:
    ANTAHKARANA_EMBEDDINGS_URL:
    ANTAHKARANA_EMBEDDINGS_KEY:
    ANTAHKARANA_QUERY_PREFIX:
    ANTAHKARANA_PASSAGE_PREFIX:
    ANTAHKARANA_LLM_MODEL:
    ANTAHKARANA_LLM_URL:
    ANTAHKARANA_LLM_KEY:
    ANTAHKARANA_LLM_PROVIDER:
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_healthy}
  healthcheck:
    test: [CMD, antahkarana, alive]
    interval: 30s
    timeout: 10s
    start_period: 60s

services:
  postgres:
    image: pgvector/pgvector:pg18
    restart: unless-stopped
    # A failed statement's rows are users' words, so they stay out of the log.
    command: >-
      postgres -c max_connections=200 -c random_page_cost=1.1
      -c log_error_verbosity=terse -c log_min_error_statement=panic
    shm_size: 256mb
    environment:
      POSTGRES_USER: antahkarana
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
    volumes: [postgres:/var/lib/postgresql]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=antahkarana]
      interval: 5s
      start_period: 60s

  redis:
    image: redis:8
    restart: unless-stopped
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?set it in deploy/.env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in deploy/.env}
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep PONG]
      interval: 5s

  migrate:
    <<: *process
    build: {context: .., dockerfile: deploy/Dockerfile}
    pull_policy: build
    command: antahkarana db upgrade
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}
    healthcheck: {disable: true}

  prana: {<<: *process, command: antahkarana prana}
  sense: {<<: *process, command: antahkarana worker sense}
  attend: {<<: *process, command: antahkarana worker attend}
  align: {<<: *process, command: antahkarana worker align}
  decide: {<<: *process, command: antahkarana worker decide}
  guard: {<<: *process, command: antahkarana worker guard}
  learn: {<<: *process, command: antahkarana worker learn}
  reflect: {<<: *process, command: antahkarana worker reflect}
  advice: {<<: *process, command: antahkarana advice}
  subconscious: {<<: *process, command: antahkarana subconscious}
  beat: {<<: *process, command: antahkarana beat}

  courier:
    <<: *process
    command: antahkarana courier
    environment: &signing  # only the two processes that sign the audit log get its key
      <<: *environment
      ANTAHKARANA_AUDIT_KEY: ${AUDIT_KEY:?set it in deploy/.env}

  web:
    <<: *process
    command: antahkarana serve
    environment: *signing
    ports: ["127.0.0.1:8000:8000"]

  flower:
    <<: *process
    command: antahkarana flower --address 0.0.0.0
    environment:
      <<: *environment
      ANTAHKARANA_FLOWER_PASSWORD: ${FLOWER_PASSWORD:?set it in deploy/.env}
    ports: ["127.0.0.1:5555:5555"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:5555/healthcheck')"]
      interval: 30s
      start_period: 60s

volumes:
  postgres:
  models:
