"""What a provider keeps (responses, files, vector stores), and whose each thing is."""
