# PostgreSQL and Redis are yours to bring. docs/deployment.md shows how to make the two secrets.
apiVersion: v1
kind: ConfigMap
metadata:
  name: mnemogate
data:
  config.yaml: |
    data_dir: /data
    database_url: os.environ/DATABASE_URL
    redis_url: os.environ/REDIS_URL
    keys_file: /etc/mnemogate-keys/keys.yaml
    upstream:
      base_url: https://api.openai.com/v1
      api_key: os.environ/UPSTREAM_API_KEY
    memory:
      cache_mb: 1024
