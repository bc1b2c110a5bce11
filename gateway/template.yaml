# mnemogate's configuration. Any string may be os.environ/NAME, which is read from the environment.

# Where the memory is kept. A relative path begins at this file.
data_dir: ~/.mnemogate

# Every model that is not listed below goes here, byte for byte. Any OpenAI-compatible server will do.
upstream:
  base_url: https://api.openai.com/v1
  # Without `keys`, each app's own key is passed on. With them, the provider needs one from here.
  # api_key: os.environ/OPENAI_API_KEY

# These go through LiteLLM, which reads ANTHROPIC_API_KEY, GEMINI_API_KEY and OLLAMA_API_BASE.
model_list:
  - model_name: anthropic/*
    litellm_params: {model: anthropic/*}
  - model_name: claude-*  # as Claude Code names them
    litellm_params: {model: anthropic/claude-*}
  - model_name: gemini/*
    litellm_params: {model: gemini/*}
  - model_name: ollama_chat/*
    litellm_params: {model: ollama_chat/*}

# memory:
#   budget: 1000     # tokens of memory in each prompt
#   timezone: UTC    # in which "yesterday" is read

# Who may call. With no keys, only this machine may.
