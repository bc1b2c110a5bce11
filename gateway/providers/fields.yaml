# The fields of each API, by what becomes of them on the way through LiteLLM. `library.Fields` explains the kinds.
chat:
  translated: >
    audio frequency_penalty function_call functions logit_bias logprobs max_completion_tokens max_tokens messages min_p
    modalities n parallel_tool_calls prediction presence_penalty prompt_cache_key reasoning_effort repetition_penalty
    response_format safety_identifier seed service_tier stop store stream stream_options temperature thinking
    tool_choice tools top_k top_logprobs top_p user verbosity web_search_options
  openai_hints: metadata prompt_cache_options prompt_cache_retention
  openai_only: moderation
completions:
  translated: >
    best_of echo frequency_penalty logit_bias logprobs max_tokens n presence_penalty prompt seed stop stream
    stream_options suffix temperature top_p user
embeddings:
  translated: dimensions input user
  unneeded: encoding_format
# To a provider that has Anthropic's own API
native_messages:
  translated: >
    cache_control max_tokens messages output_config output_format stop_sequences stream system temperature thinking
    tool_choice tools top_k top_p compaction context_management diagnostics inference_geo safeguards service_tier speed
    thread
  unneeded: metadata
# Over a provider's chat completions
bridged_messages:
  translated: >
    cache_control max_tokens messages output_config output_format stop_sequences stream system temperature thinking
    tool_choice tools top_k top_p
  unneeded: context_management diagnostics metadata server_timeout_minutes service_tier speed
  impossible: billing_policy compaction fallback_credit_token fallbacks inference_geo resumption safeguards thread
responses:
  translated: >
    input instructions max_output_tokens parallel_tool_calls prompt_cache_key reasoning safety_identifier service_tier
    stream temperature text tool_choice tools top_p user
  openai_hints: prompt_cache_options prompt_cache_retention
  openai_only: moderation
  unneeded: >
    background background_options client_metadata conversation image include max_tool_calls metadata
    previous_response_id prompt storage_routing store stream_options truncation
  impossible: context_management top_logprobs
