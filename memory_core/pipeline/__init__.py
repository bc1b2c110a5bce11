"""The five phases that work on a user's graph. Their models run as ONNX or numpy: nothing here imports torch."""
