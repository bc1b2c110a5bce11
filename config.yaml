# mnemogate's configuration. docs/configuration.md lists every key.
# Any string may be os.environ/NAME, which is read from the environment.

data_dir: ~/.mnemogate

# Every model that is not listed below goes here, byte for byte, with the app's own key.
upstream:
  base_url: https://api.openai.com/v1

# These take the app's own key if it is that provider's, or else ANTHROPIC_API_KEY or GEMINI_API_KEY.
# Ollama is found by OLLAMA_API_BASE.
model_list:
  - model_name: anthropic/*
    litellm_params: {model: anthropic/*}
  - model_name: claude-*  # as Claude Code names them
    litellm_params: {model: anthropic/claude-*}
  - model_name: gemini/*
    litellm_params: {model: gemini/*}
  - model_name: ollama_chat/*
    litellm_params: {model: ollama_chat/*}

# To serve beyond this machine, give callers keys. Then give `upstream` an `api_key` of its own.
# keys:
#   - {key: os.environ/MNEMOGATE_KEY, tenant: default}

# For many nodes; see docs/deployment.md.
# database_url: os.environ/DATABASE_URL
# redis_url: redis://127.0.0.1:6379/0
