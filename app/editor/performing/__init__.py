"""The Script panel: BML blocks, action scripts and plans, written or demonstrated, and performed."""
