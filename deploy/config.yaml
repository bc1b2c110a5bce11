# The configuration of every gateway and worker under Compose. docs/configuration.md lists every key.
data_dir: os.environ/MNEMOGATE_DATA_DIR
database_url: os.environ/DATABASE_URL
redis_url: os.environ/REDIS_URL

upstream:
  base_url: os.environ/UPSTREAM_BASE_URL
  api_key: os.environ/UPSTREAM_API_KEY

keys:
  - {name: app, key: os.environ/MNEMOGATE_KEY, tenant: default}
  - {name: admin, key: os.environ/MNEMOGATE_ADMIN_KEY, tenant: default, admin: true}

memory:
  cache_mb: 1024
