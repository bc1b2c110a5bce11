# The tutorial's configuration. It keeps its memory apart from yours, and sends every chat to echo_model.py.
data_dir: ~/.mnemogate-tutorial
upstream:
  base_url: http://127.0.0.1:4001/v1
