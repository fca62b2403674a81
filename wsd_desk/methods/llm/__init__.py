"""A language model behind an OpenAI-compatible server chooses among the candidates."""
