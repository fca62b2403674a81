from tests.methods.conftest import answers, gold_desk, knowledge, world_gold, world_parts

__all__ = ["answers", "gold_desk", "knowledge", "world_gold", "world_parts"]
