from pathlib import Path

from graph_core.schemas.formats import texts
from graph_core.storage import replacing

for name, text in texts().items():
    with replacing(Path(__file__).with_name(name)) as scratch:
        scratch.write_bytes(text.encode())
