"""The stack that needs no set-up: Postgres, Redis and the Procfile, under one supervisor."""
