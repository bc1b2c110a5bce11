# What providers keep, and where a call names it.
# Each object of these kinds has one owner
kinds: >
  assistants batches chat/completions containers conversations files responses skills threads uploads vector_stores
  videos
# These paths keep nothing at the provider
stateless: >
  audio/speech audio/transcriptions audio/translations images/edits images/generations images/variations moderations
  rerank responses/compact responses/input_tokens
# Further paths that make an object, with its kind
make_one:
  threads/runs: threads
  videos/edits: videos
  videos/extensions: videos
# The fields that hold an object's id
in_model_calls: >
  cachedContent cached_content comparison_response_id container container_id conversation fileUri file_id file_ids
  file_uri previous_interaction_id previous_message_id previous_response_id skill_id vector_store_ids
in_other_calls: assistant_id input_file_id thread_id vector_store_id video video_id
# The app's own data, in which any word may be a key, and the citations in a reply that is sent back
free: annotations attributes citations input_examples input_schema metadata parameters results schema
# The fields of an answer that name an object made along with it, with its kind
made_with:
  container_id: containers
  error_file_id: files
  output_file_id: files
  thread_id: threads
